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

template <class T>
constexpr bool is_int16 = std::is_same_v<T, std::int16_t>;

template <class T>
int64_t panel_size(int64_t depth) {
  return (depth_in_words<T>({.depth = depth}) + is_int16<T>)*panel_width;
}

/// Reads an operand as words, and gives 0 for what lies outside it. Without `at_edge`, nothing may, which
/// saves the checks.
template <class T, bool at_edge>
struct Reader {
  using Bits = hwy::UnsignedFromSize<sizeof(T)>;
  Operand in;

  /// Of an operand in rows: the words of row `index`, from `word` on.
  HWY_INLINE Words along(int64_t index, int64_t word) const {
    if (at_edge && index >= in.size) return hn::Zero(words);
    return hn::BitCast(words,
                       read(hn::Repartition<Bits, decltype(words)>(), index, word * per_word<T>, in.depth));
  }

  /// Of a transposed operand: word number `word` of each row from `index` on.
  HWY_INLINE Words across(int64_t index, int64_t word) const {
    Words result = hn::Zero(words);
    HWY_UNROLL(4)
    for (int part = 0; part < per_word<T>; ++part) {
      const int64_t level = word * per_word<T> + part;
      if (at_edge && level >= in.depth) break;
      const auto bits = read(hn::Rebind<Bits, decltype(words)>(), level, index, in.size);
      if constexpr (per_word<T> == 1) {
        result = bits;
      } else {
        result = result | hn::ShiftLeftSame(hn::PromoteTo(words, bits), part * 8 * sizeof(T));
      }
    }
    return result;
  }

  /// A vector from the memory as it lies, in lines of `length` elements.
  template <class D>
  HWY_INLINE hn::Vec<D> read(D tag, int64_t line, int64_t first, int64_t length) const {
    const Bits* from = static_cast<const Bits*>(in.data) + line * length + first;
    return at_edge ? hn::LoadN(tag, from, std::max<int64_t>(length - first, 0)) : hn::LoadU(tag, from);
  }
};

/// Calls body(reader), for reading rows up to `index_end` and words up to `word_end`.
template <class T, class Body>
HWY_INLINE HWY_FLATTEN void with_reader(const Operand& in, int64_t index_end, int64_t word_end,
                                        const Body& body) {
  if (index_end <= in.size && word_end * per_word<T> <= in.depth) {
    body(Reader<T, false>{in});
  } else {
    body(Reader<T, true>{in});
  }
}

/// Writes these words of a panel's columns to `out` [depth.size(), panel_width].
template <class T>
void pack_part(const Operand right, int64_t panel, Range depth, Word* out) {
  const int64_t column = panel * panel_width;
  if (right.layout == Operand::Layout::transposed) {
    with_reader<T>(right, column + panel_width, depth.last, [&](auto reader) HWY_ATTR {
      for (int64_t word = depth.first; word < depth.last; ++word, out += panel_width) {
        HWY_UNROLL(4)
        for (int c = 0; c < panel_width; c += lanes)
          hn::StoreU(reader.across(column + c, word), words, out + c);
      }
    });
    return;
  }
  for (int c = 0; c < panel_width; c += lanes) {
    for (int64_t word = depth.first; word < depth.last; word += lanes) {
      Word* corner = out + (word - depth.first) * panel_width + c;
      with_reader<T>(right, column + c + lanes, word + lanes, [&](auto reader) HWY_ATTR {
        transpose_square([&](int i) HWY_ATTR { return reader.along(column + c + i, word); },
                         [&](int i, Words vector) HWY_ATTR {
                           if (word + i < depth.last) hn::StoreU(vector, words, corner + i * panel_width);
                         });
      });
    }
  }
}

/// Lays a panel out in fp32, and rounds each of its columns to int16.
inline void pack_int16(const Operand& right, int64_t panel, Word* out) {
  const int64_t depth = depth_in_words<std::int16_t>(right);
  thread_local hwy::AlignedVector<Word> exact;
  if (std::ssize(exact) < 2 * depth * panel_width) exact.resize(2 * depth * panel_width);
  pack_part<float>(right, panel, {0, 2 * depth}, exact.data());
  const auto at = [from = exact.data()](int64_t level, int column) HWY_ATTR {
    return hn::BitCast(floats, hn::Load(words, from + level * panel_width + column));
  };
  for (int c = 0; c < panel_width; c += lanes) {
    Floats even = all(0), odd = all(0);
    for (int64_t word = 0; word < depth; ++word) {
      even = hn::MulAdd(at(2 * word, c), at(2 * word, c), even);
      odd = hn::MulAdd(at(2 * word + 1, c), at(2 * word + 1, c), odd);
    }
    const Floats step = int16_step(even + odd);
    const auto code = [&, factor = all(1) / step](int64_t level) HWY_ATTR {
      return hn::BitCast(words, hn::MulAdd(at(level, c), factor, all(0x1.8p23F)));  // as in store()
    };
    for (int64_t word = 0; word < depth; ++word) {
      hn::StoreU((code(2 * word) & hn::Set(words, 0xffff)) | hn::ShiftLeft<16>(code(2 * word + 1)), words,
                 out + word * panel_width + c);
    }
    hn::StoreU(hn::BitCast(words, step), words, out + depth * panel_width + c);
  }
}

template <class T>
void pack(const Operand& right, int64_t panel, Word* out) {
  if constexpr (is_int16<T>) {
    pack_int16(right, panel, out);
  } else {
    pack_part<T>(right, panel, {0, depth_in_words<T>(right)}, out);
  }
}

template <class T>
void transpose_rows(const Operand& operand, Range rows, Word* out) {
  const Operand left = operand;  // a copy, which no store can change
  const int64_t depth = depth_in_words<T>(left);
  for (int64_t word = 0; word < depth; word += lanes) {
    for (int64_t row = rows.first; row < rows.last; row += lanes) {
      with_reader<T>(left, row + lanes, word + lanes, [&](auto reader) HWY_ATTR {
        transpose_square([&](int i) HWY_ATTR { return reader.across(row, word + i); },
                         [&](int i, Words vector) HWY_ATTR {
                           if (row + i < rows.last)
                             hn::StoreN(vector, words, out + (row + i) * depth + word, depth - word);
                         });
      });
    }
  }
}
