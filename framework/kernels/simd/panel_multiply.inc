// Multiplies rows with panels, a tile of the result at a time. T is the type of the operands' elements.

/// The most words in depth of a panel that are in use at once, so that they and the next part fit into L2.
constexpr int64_t deepest = 768;

/// Every instruction set with bf16 dot products has them for int8 too.
constexpr CodeLimit code_limit = HWY_NATIVE_DOT_BF16 ? CodeLimit::none : CodeLimit::groups;

constexpr hn::RebindToSigned<decltype(words)> integers;

/// sum + the dot product of the elements in each lane's words. With integers, so do the lanes of sums.
template <class T>
HWY_INLINE Floats add_dots(Words left, Words right, Floats sum) {
  const hn::Repartition<T, decltype(words)> elements;
  if constexpr (std::is_same_v<T, float>) {
    return hn::MulAdd(hn::BitCast(floats, left), hn::BitCast(floats, right), sum);
  } else if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    Floats unused = all(0);  // where Highway emulates the instruction, it keeps a second sum
    return hn::ReorderWidenMulAccumulate(floats, hn::BitCast(elements, left), hn::BitCast(elements, right),
                                         sum, unused);
  } else if constexpr (is_int16<T>) {
    const auto dots =
        hn::WidenMulPairwiseAdd(integers, hn::BitCast(elements, left), hn::BitCast(elements, right));
    return hn::BitCast(floats, hn::BitCast(integers, sum) + dots);
  } else {
    const hn::RebindToUnsigned<decltype(elements)> codes;
    return hn::BitCast(
        floats, hn::SumOfMulQuadAccumulate(integers, hn::BitCast(codes, left), hn::BitCast(elements, right),
                                           hn::BitCast(integers, sum)));
  }
}

/// Asks for a rectangle of memory a few cache lines at a time, so that it arrives during the arithmetic.
class Prefetcher {
 public:
  Prefetcher() = default;
  /// All in bytes.
  Prefetcher(const void* start, int64_t rows, int64_t width, int64_t row_step)
      : row_(static_cast<const char*>(start)), rows_(rows), width_(width), row_step_(row_step) {}

  HWY_INLINE void advance() {
    if (rows_ <= 0) return;
    __builtin_prefetch(row_ + at_, 0, 2);  // into L2
    at_ += 64;
    if (at_ < width_) return;
    at_ = 0;
    row_ += row_step_;
    --rows_;
  }

 private:
  const char* row_ = nullptr;
  int64_t rows_ = 0, width_ = 0, row_step_ = 0, at_ = 0;
};

/// The memory that holds these words of a panel.
template <class T>
Prefetcher source_of(const Operand& right, int64_t panel, Range depth) {
  if (right.layout == Operand::Layout::panels) {
    const Word* start = static_cast<const Word*>(right.data) + panel * panel_size<T>(right.depth);
    return {start + depth.first * panel_width, 1, depth.size() * panel_width * int64_t{sizeof(Word)}, 0};
  }
  using Stored = std::conditional_t<is_int16<T>, float, T>;
  const Stored* data = static_cast<const Stored*>(right.data);
  const int64_t column = panel * panel_width;
  const int64_t columns = std::min<int64_t>(panel_width, right.size - column);
  const int64_t first = depth.first * per_word<T>;
  const int64_t count = std::min(depth.last * per_word<T>, right.depth) - first;
  constexpr int64_t bytes = sizeof(Stored);
  if (right.layout == Operand::Layout::rows)
    return {data + column * right.depth + first, columns, count * bytes, right.depth * bytes};
  return {data + first * right.size + column, count, columns * bytes, right.size * bytes};
}

/// Without this the compiler reorders the additions of integers, and then runs out of registers.
template <class Vector>
HWY_INLINE void keep_in_register([[maybe_unused]] Vector& sum) {
#if HWY_TARGET <= HWY_AVX2
  asm volatile("" : "+v"(sum.raw));
#endif
}

/// sums [height, panel_width] = rows of `left` times `panel`, plus the earlier sums if `adds`.
template <class T, int height>
HWY_NOINLINE void multiply_tile(const Word* left, int64_t row_step, const Word* panel, int64_t depth,
                                bool adds, float* sums, Prefetcher& prefetcher) {
  Floats tile[height * tile_vectors];
  HWY_UNROLL(24)
  for (int t = 0; t < height * tile_vectors; ++t) tile[t] = adds ? load<float>(sums, t * lanes) : all(0);
  Prefetcher next = prefetcher;
  const auto add_word = [&](int64_t word) HWY_ATTR __attribute__((always_inline)) {
    HWY_UNROLL(24)
    for (int t = 0; t < height * tile_vectors; ++t) {
      tile[t] = add_dots<T>(hn::Set(words, left[t / tile_vectors * row_step + word]),
                            hn::Load(words, panel + word * panel_width + t % tile_vectors * lanes), tile[t]);
      keep_in_register(tile[t]);
    }
  };
  int64_t word = 0;
  for (; word + 4 <= depth; word += 4) {
    next.advance();
    HWY_UNROLL(4)
    for (int i = 0; i < 4; ++i) add_word(word + i);
  }
  for (; word < depth; ++word) add_word(word);
  prefetcher = next;
  HWY_UNROLL(24)
  for (int t = 0; t < height * tile_vectors; ++t) store<float>(tile[t], sums, t * lanes);
}

/// multiply_tile for int8 where it has no dot products. The products of four words are summed in 16 bits,
/// which CodeLimit::groups allows, and only then widened.
template <int height>
HWY_NOINLINE void multiply_grouped_tile(const Word* left, int64_t row_step, const Word* panel, int64_t depth,
                                        bool adds, float* sums, Prefetcher& prefetcher) {
  const hn::Repartition<std::uint8_t, decltype(words)> row_codes;
  const hn::Repartition<std::int8_t, decltype(words)> weight_codes;
  const hn::Repartition<std::int16_t, decltype(words)> halves;
  const auto add_group = [&](int64_t first, int count) HWY_ATTR __attribute__((always_inline)) {
    hn::Vec<decltype(halves)> tile[height * tile_vectors];
    HWY_UNROLL(4)
    for (int i = 0; i < count; ++i) {
      HWY_UNROLL(24)
      for (int t = 0; t < height * tile_vectors; ++t) {
        const Words a = hn::Set(words, left[t / tile_vectors * row_step + first + i]);
        const Words b = hn::Load(words, panel + (first + i) * panel_width + t % tile_vectors * lanes);
        const auto pairs =
            hn::SatWidenMulPairwiseAdd(halves, hn::BitCast(row_codes, a), hn::BitCast(weight_codes, b));
        tile[t] = i == 0 ? pairs : tile[t] + pairs;
        keep_in_register(tile[t]);
      }
    }
    HWY_UNROLL(24)
    for (int t = 0; t < height * tile_vectors; ++t) {
      const auto sum = hn::BitCast(integers, load<float>(sums, t * lanes)) +
                       hn::WidenMulPairwiseAdd(integers, tile[t], hn::Set(halves, 1));
      store<float>(hn::BitCast(floats, sum), sums, t * lanes);
    }
  };
  if (!adds) std::fill_n(sums, height * panel_width, 0.0F);
  Prefetcher next = prefetcher;
  int64_t word = 0;
  for (; word + 4 <= depth; word += 4) {
    next.advance();
    add_group(word, 4);
  }
  for (; word < depth; ++word) add_group(word, 1);
  prefetcher = next;
}

template <class T, int height>
constexpr auto tile_function() {
  if constexpr (std::is_same_v<T, std::int8_t> && code_limit == CodeLimit::groups) {
    return multiply_grouped_tile<height>;
  } else {
    return multiply_tile<T, height>;
  }
}

template <class T>
using Result = std::conditional_t<std::is_same_v<T, float> || is_int16<T>, float, hwy::bfloat16_t>;

/// Turns the finished sums [rows, panel_width] into their part of the result. `steps` are an int16 panel's.
template <class T>
HWY_INLINE void write_tile(const Product& product, Range rows, int64_t column, const float* sums,
                           const Word* steps) {
  const int64_t width = product.right.size;
  const Quantization q = product.quantization;
  void* out = product.out;
  each_vector(column, std::min(column + panel_width, width), [&](int64_t c, int n) HWY_ATTR {
    const Floats bias = product.bias ? load<float>(product.bias, c, n) : all(0);
    for (int64_t row = rows.first; row < rows.last; ++row) {
      Floats value = load<float>(sums, (row - rows.first) * panel_width + c - column);
      if constexpr (std::is_same_v<T, std::int8_t>) value = dequantized(value, q, row, c, n);
      if constexpr (is_int16<T>) {
        value = hn::ConvertTo(floats, hn::BitCast(integers, value)) * all(q.steps[row]) *
                hn::BitCast(floats, hn::LoadU(words, steps + c - column));
      }
      store<Result<T>>(value + bias, out, row * width + c, n);
    }
  });
}

template <class T>
void multiply(const Product& product, Range rows, Range panels) {
  constexpr std::array tile_of_height{tile_function<T, 1>(), tile_function<T, 2>(), tile_function<T, 3>(),
                                      tile_function<T, 4>(), tile_function<T, 5>(), tile_function<T, 6>()};
  const Operand& right = product.right;
  const int64_t depth = depth_in_words<T>(right);
  const int64_t parts = std::max<int64_t>((depth + deepest - 1) / deepest, 1);
  const int64_t part_depth = (depth + 4 * parts - 1) / (4 * parts) * 4;  // in whole groups
  const auto depth_of = [&](int64_t part) {
    return Range{part * part_depth, std::min((part + 1) * part_depth, depth)};
  };
  // Between the parts of a panel, the sums of all rows are kept. With one part, those of one tile are enough.
  const int64_t sums_size = (parts > 1 ? rows.size() : tile_height) * panel_width;
  const int64_t whole = panel_size<T>(right.depth);
  float* const all_sums = scratch(sums_size + (is_int16<T> ? whole : deepest * panel_width));
  Word* const room = reinterpret_cast<Word*>(all_sums + sums_size);

  for (int64_t step = panels.first * parts; step < panels.last * parts; ++step) {
    const int64_t panel = step / parts;
    const int64_t part = step % parts;
    const Range span = depth_of(part);
    const Word* packed = room;
    if (right.layout == Operand::Layout::panels) {
      packed = static_cast<const Word*>(right.data) + panel * whole + span.first * panel_width;
    } else if constexpr (is_int16<T>) {
      if (part == 0) pack<T>(right, panel, room);  // a column's step depends on all of it
      packed = room + span.first * panel_width;
    } else {
      pack_part<T>(right, panel, span, room);
    }
    Prefetcher next;
    const int64_t coming = step + (is_int16<T> && right.layout != Operand::Layout::panels ? parts : 1);
    if (coming < panels.last * parts) next = source_of<T>(right, coming / parts, depth_of(coming % parts));

    for (int64_t top = rows.first; top < rows.last; top += tile_height) {
      const Range tile{top, std::min(top + tile_height, rows.last)};
      float* sums = all_sums + (parts > 1 ? top - rows.first : 0) * panel_width;
      const bool finishes = part + 1 == parts;
      for (int64_t row = tile.first; finishes && row < tile.last; ++row) {
        const auto* out = static_cast<Result<T>*>(product.out) + row * right.size + panel * panel_width;
        for (int c = 0; c < panel_width; c += 64 / sizeof(Result<T>)) hwy::Prefetch(out + c);
      }
      tile_of_height[tile.size() - 1](static_cast<const Word*>(product.left.data) + top * depth + span.first,
                                      depth, packed, span.size(), part > 0, sums, next);
      if (finishes)
        write_tile<T>(product, tile, panel * panel_width, sums, packed + span.size() * panel_width);
    }
  }
}
