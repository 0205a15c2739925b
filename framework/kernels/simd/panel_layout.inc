// Lays a matmul's operands out as words. T is the type of their elements.

using Word = std::uint32_t;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
using Words = hn::Vec<decltype(words)>;

/// A tile of the result takes three quarters of the registers, of which AVX-512 has 32 and the others 16.
constexpr int tile_height = 6;
constexpr int tile_vectors = lanes == 16 ? 4 : 2;
constexpr int panel_width = tile_vectors * lanes;

template <class T>
constexpr int per_word = sizeof(Word) / sizeof(T);

template <class T>
int64_t depth_in_words(const Operand& operand) {
  return (operand.depth + per_word<T> - 1) / per_word<T>;
}

/// A vector of the elements of `row` from `first` on. Those from `size` on are 0.
template <class D>
HWY_INLINE hn::Vec<D> load_within(D tag, const hn::TFromD<D>* row, int64_t first, int64_t size) {
  if (HWY_LIKELY(first + hn::MaxLanes(tag) <= size)) return hn::LoadU(tag, row + first);
  return first < size ? hn::LoadN(tag, row + first, size - first) : hn::Zero(tag);
}

/// Of an operand in rows: the words of row `index`, from `word` on.
template <class T>
HWY_INLINE Words words_along(const Operand& in, int64_t index, int64_t word) {
  if (index >= in.size) return hn::Zero(words);
  const T* row = static_cast<const T*>(in.data) + index * in.depth;
  return hn::BitCast(words,
                     load_within(hn::Repartition<T, decltype(words)>(), row, word * per_word<T>, in.depth));
}

/// Of a transposed operand: word number `word` of each row from `index` on.
template <class T>
HWY_INLINE Words words_across(const Operand& in, int64_t index, int64_t word) {
  using Bits = hwy::MakeUnsigned<T>;
  Words result = hn::Zero(words);
  HWY_UNROLL(4)
  for (int part = 0; part < per_word<T>; ++part) {
    const int64_t level = word * per_word<T> + part;
    if (level >= in.depth) break;
    const auto bits = load_within(hn::Rebind<Bits, decltype(words)>(),
                                  static_cast<const Bits*>(in.data) + level * in.size, index, in.size);
    if constexpr (per_word<T> == 1) {
      result = bits;
    } else {
      result = result | hn::ShiftLeftSame(hn::PromoteTo(words, bits), part * 8 * sizeof(T));
    }
  }
  return result;
}

/// Writes these words of a panel's columns to `out` [depth.size(), panel_width].
template <class T>
void pack_part(const Operand right, int64_t panel, Range depth, Word* out) {
  const int64_t column = panel * panel_width;
  if (right.layout == Operand::Layout::transposed) {
    for (int64_t word = depth.first; word < depth.last; ++word, out += panel_width) {
      HWY_UNROLL(4)
      for (int c = 0; c < panel_width; c += lanes)
        hn::StoreU(words_across<T>(right, column + c, word), words, out + c);
    }
    return;
  }
  for (int c = 0; c < panel_width; c += lanes) {
    for (int64_t word = depth.first; word < depth.last; word += lanes) {
      transpose_square([&](int i) HWY_ATTR { return words_along<T>(right, column + c + i, word); },
                       [&](int i, Words vector) HWY_ATTR {
                         if (word + i >= depth.last) return;
                         hn::StoreU(vector, words, out + (word + i - depth.first) * panel_width + c);
                       });
    }
  }
}

template <class T>
void pack(const Operand& right, int64_t panel, Word* out) {
  pack_part<T>(right, panel, {0, depth_in_words<T>(right)}, out);
}

template <class T>
void transpose_rows(const Operand& operand, Range rows, Word* out) {
  const Operand left = operand;  // a copy, which no store can change
  const int64_t depth = depth_in_words<T>(left);
  for (int64_t word = 0; word < depth; word += lanes) {
    for (int64_t row = rows.first; row < rows.last; row += lanes) {
      transpose_square([&](int i) HWY_ATTR { return words_across<T>(left, row, word + i); },
                       [&](int i, Words vector) HWY_ATTR {
                         if (row + i >= rows.last) return;
                         hn::StoreN(vector, words, out + (row + i) * depth + word, depth - word);
                       });
    }
  }
}
