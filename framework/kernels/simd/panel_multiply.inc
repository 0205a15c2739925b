// Multiplies rows with panels, a tile of the result at a time. T is the type of the operands' elements.

/// The most words in depth of a panel that are in use at once, so that they and the next part fit into L2.
constexpr int64_t deepest = 768;

/// Every instruction set with bf16 dot products has them for int8 too. On the others, pairs of products are
/// summed in 16 bits, which weights of 7 bits cannot overflow.
constexpr bool has_int8_dots = HWY_NATIVE_DOT_BF16;
constexpr int largest_code = has_int8_dots ? 127 : 63;

/// sum + the dot product of the elements in each lane's words. With int8, the lanes of sums hold integers.
template <class T>
HWY_INLINE Floats add_dots(Words left, Words right, Floats sum) {
  const hn::Repartition<T, decltype(words)> elements;
  if constexpr (std::is_same_v<T, float>) {
    return hn::MulAdd(hn::BitCast(floats, left), hn::BitCast(floats, right), sum);
  } else if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    Floats unused = all(0);  // where Highway emulates the instruction, it keeps a second sum
    return hn::ReorderWidenMulAccumulate(floats, hn::BitCast(elements, left), hn::BitCast(elements, right),
                                         sum, unused);
  } else {
    const hn::RebindToSigned<decltype(words)> integers;
    const hn::RebindToUnsigned<decltype(elements)> codes;
    const auto a = hn::BitCast(codes, left);
    const auto b = hn::BitCast(elements, right);
    const auto earlier = hn::BitCast(integers, sum);
    if constexpr (has_int8_dots) return hn::BitCast(floats, hn::SumOfMulQuadAccumulate(integers, a, b, earlier));
    const hn::Repartition<std::int16_t, decltype(words)> halves;
    const auto pairs = hn::SatWidenMulPairwiseAdd(halves, a, b);
    return hn::BitCast(floats, earlier + hn::WidenMulPairwiseAdd(integers, pairs, hn::Set(halves, 1)));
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
  const T* data = static_cast<const T*>(right.data);
  const int64_t column = panel * panel_width;
  const int64_t columns = std::min<int64_t>(panel_width, right.size - column);
  const int64_t first = depth.first * per_word<T>;
  const int64_t count = std::min(depth.last * per_word<T>, right.depth) - first;
  constexpr int64_t bytes = sizeof(T);
  switch (right.layout) {
    case Operand::Layout::rows:
      return {data + column * right.depth + first, columns, count * bytes, right.depth * bytes};
    case Operand::Layout::transposed:
      return {data + first * right.size + column, count, columns * bytes, right.size * bytes};
    default:
      return {data + (column * depth_in_words<T>(right) * per_word<T> + first * panel_width), 1,
              count * panel_width * bytes, 0};
  }
}

/// sums [height, panel_width] = rows of `left` times `panel`, plus the earlier sums if `adds`.
template <class T, int height>
HWY_NOINLINE void multiply_tile(const Word* left, int64_t row_step, const Word* panel, int64_t depth,
                                bool adds, float* sums, Prefetcher& prefetcher) {
  Floats tile[height * tile_vectors];
  HWY_UNROLL(24)
  for (int t = 0; t < height * tile_vectors; ++t) tile[t] = adds ? load<float>(sums, t * lanes) : all(0);
  Prefetcher next = prefetcher;
  for (int64_t word = 0; word < depth; ++word, panel += panel_width) {
    if (word % 4 == 0) next.advance();
    HWY_UNROLL(24)
    for (int t = 0; t < height * tile_vectors; ++t) {
      tile[t] = add_dots<T>(hn::Set(words, left[t / tile_vectors * row_step + word]),
                            hn::Load(words, panel + t % tile_vectors * lanes), tile[t]);
    }
  }
  prefetcher = next;
  HWY_UNROLL(24)
  for (int t = 0; t < height * tile_vectors; ++t) store<float>(tile[t], sums, t * lanes);
}

template <class T>
using Result = std::conditional_t<std::is_same_v<T, float>, float, hwy::bfloat16_t>;

/// Turns the finished sums [rows, panel_width] into their part of the result.
template <class T>
HWY_INLINE void write_tile(const Product& product, Range rows, int64_t column, const float* sums) {
  const int64_t width = product.right.size;
  const Quantization q = product.quantization;
  void* out = product.out;
  each_vector(column, std::min(column + panel_width, width), [&](int64_t c, int n) HWY_ATTR {
    const Floats bias = product.bias ? load<float>(product.bias, c, n) : all(0);
    for (int64_t row = rows.first; row < rows.last; ++row) {
      Floats value = load<float>(sums, (row - rows.first) * panel_width + c - column);
      if constexpr (std::is_same_v<T, std::int8_t>) value = dequantized(value, q, row, c, n);
      store<Result<T>>(value + bias, out, row * width + c, n);
    }
  });
}

template <class T>
void multiply(const Product& product, Range rows, Range panels) {
  constexpr std::array tile_of_height{multiply_tile<T, 1>, multiply_tile<T, 2>, multiply_tile<T, 3>,
                                      multiply_tile<T, 4>, multiply_tile<T, 5>, multiply_tile<T, 6>};
  const Operand& right = product.right;
  const int64_t depth = depth_in_words<T>(right);
  const int64_t parts = std::max<int64_t>((depth + deepest - 1) / deepest, 1);
  const auto depth_of = [&](int64_t part) { return Range{depth * part / parts, depth * (part + 1) / parts}; };
  // Between the parts of a panel, the sums of all rows are kept. With one part, those of one tile are enough.
  float* const all_sums = scratch((deepest + (parts > 1 ? rows.size() : tile_height)) * panel_width);
  Word* const room =
      reinterpret_cast<Word*>(all_sums + (parts > 1 ? rows.size() : tile_height) * panel_width);

  for (int64_t step = panels.first * parts; step < panels.last * parts; ++step) {
    const int64_t panel = step / parts;
    const int64_t part = step % parts;
    const Range span = depth_of(part);
    const Word* packed = room;
    if (right.layout == Operand::Layout::panels) {
      packed = static_cast<const Word*>(right.data) + (panel * depth + span.first) * panel_width;
    } else {
      pack_part<T>(right, panel, span, room);
    }
    Prefetcher next;
    if (step + 1 < panels.last * parts)
      next = source_of<T>(right, (step + 1) / parts, depth_of((step + 1) % parts));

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
      if (finishes) write_tile<T>(product, tile, panel * panel_width, sums);
    }
  }
}
