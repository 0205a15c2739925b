// Vectors of fp32 lanes, read from and written to fp32 or bf16 memory.

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;

constexpr hn::ScalableTag<float> floats;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }

HWY_INLINE int padded(int64_t size) { return (size + lanes - 1) / lanes * lanes; }

/// Elements `at` to `at + count`; the lanes past them are 0.
template <class T>
HWY_INLINE Floats load(const void* base, int64_t at, int count = lanes) {
  const hn::Rebind<T, decltype(floats)> stored;
  const T* from = static_cast<const T*>(base) + at;
  const auto vector = count == lanes ? hn::LoadU(stored, from) : hn::LoadN(stored, from, count);
  if constexpr (std::is_same_v<T, float>) {
    return vector;
  } else {
    return hn::PromoteTo(floats, vector);
  }
}

template <class T>
HWY_INLINE void store(Floats vector, void* base, int64_t at, int count = lanes) {
  const hn::Rebind<T, decltype(floats)> stored;
  hn::Vec<decltype(stored)> narrowed;
  if constexpr (std::is_same_v<T, float>) {
    narrowed = vector;
  } else if constexpr (std::is_integral_v<T>) {
    // Adding this leaves the nearest integer in the lowest bits. It has to fit into T.
    const hn::RebindToUnsigned<decltype(floats)> words;
    const hn::RebindToUnsigned<decltype(stored)> bits;
    narrowed = hn::BitCast(stored, hn::TruncateTo(bits, hn::BitCast(words, vector + all(0x1.8p23F))));
  } else {
    narrowed = hn::DemoteTo(stored, vector);
  }
  T* to = static_cast<T*>(base) + at;
  count == lanes ? hn::StoreU(narrowed, stored, to) : hn::StoreN(narrowed, stored, to, count);
}

/// Asks for the cache line of element `at`, which may lie past the end.
template <class T>
HWY_INLINE void prefetch(const void* base, int64_t at) {
  hwy::Prefetch(static_cast<const T*>(base) + at);
}

/// Calls body(index, count) for each vector of the elements from `first` up to `last`.
template <class Body>
HWY_INLINE HWY_FLATTEN void each_vector(int64_t first, int64_t last, const Body& body) {
  for (; first + lanes <= last; first += lanes) body(first, lanes);
  if (first < last) body(first, static_cast<int>(last - first));
}

template <class Body>
HWY_INLINE void each_vector(Rows rows, const Body& body) {
  each_vector(rows.first * rows.width, rows.last * rows.width, body);
}

/// The values of an int8 matmul's dot products, whose bits are in `dots`, in one row from `column` on.
HWY_INLINE Floats dequantized(Floats dots, const Quantization& q, int64_t row, int64_t column, int count) {
  const Floats dot = hn::ConvertTo(floats, hn::BitCast(hn::RebindToSigned<decltype(floats)>(), dots));
  return hn::MulAdd(dot, all(q.steps[row]), all(q.lows[row]) * load<float>(q.sums, column, count)) *
         load<float>(q.scales, column, count);
}

/// The step of int16 codes, for numbers with this sum of squares. It is never 0.
HWY_INLINE Floats int16_step(Floats squares) { return hn::Sqrt(squares + all(1e-30F)) * all(1 / 32700.0F); }

/// Transposes a square of lanes x lanes: takes row i from read(i), and gives column i to write(i, vector).
template <class Read, class Write>
HWY_INLINE HWY_FLATTEN void transpose_square(const Read& read, const Write& write) {
  using Vector = decltype(read(0));
  const hn::DFromV<Vector> tag;
  Vector square[lanes];
  HWY_UNROLL(16)
  for (int i = 0; i < lanes; ++i) square[i] = read(i);
  // Each round interleaves the upper half of the rows with the lower, like a riffle of cards.
  HWY_UNROLL(4)
  for (int round = 1; round < lanes; round *= 2) {
    Vector next[lanes];
    HWY_UNROLL(8)
    for (int i = 0; i < lanes / 2; ++i) {
      next[2 * i] = hn::InterleaveWholeLower(tag, square[i], square[i + lanes / 2]);
      next[2 * i + 1] = hn::InterleaveWholeUpper(tag, square[i], square[i + lanes / 2]);
    }
    HWY_UNROLL(16)
    for (int i = 0; i < lanes; ++i) square[i] = next[i];
  }
  HWY_UNROLL(16)
  for (int i = 0; i < lanes; ++i) write(i, square[i]);
}

/// Dropout of the elements from `index` on. The mask is MurmurHash3's finaliser of the seeded index.
HWY_INLINE Floats dropped(Floats vector, Dropout dropout, int64_t index) {
  if (dropout.rate == 0) return vector;
  const hn::RebindToUnsigned<decltype(floats)> words;
  auto bits = hn::Iota(words, static_cast<std::uint32_t>(index)) * hn::Set(words, 0x9e3779b1U);
  bits = bits ^ hn::Set(words, dropout.seed);
  bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(words, 0x85ebca6bU);
  bits = (bits ^ hn::ShiftRight<13>(bits)) * hn::Set(words, 0xc2b2ae35U);
  const auto kept = bits > hn::Set(words, static_cast<std::uint32_t>(dropout.rate * 0x1p32));
  return hn::IfThenElseZero(hn::RebindMask(floats, kept), vector * all(1 / (1 - dropout.rate)));
}

/// This thread's working memory, valid until the next call.
inline float* scratch(int64_t size) {
  thread_local hwy::AlignedVector<float> memory;
  if (std::ssize(memory) < size) memory.resize(size);
  return memory.data();
}
