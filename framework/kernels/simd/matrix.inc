// The fp32 matrices in which attention works on one head of one sequence, small enough to stay in cache.

/// A view of working memory. As stored, its rows are padded to whole vectors.
struct Matrix {
  float* data;
  int rows, columns, row_step, column_step = 1;

  float* row(int index) const { return data + int64_t{index} * row_step; }
  Matrix transposed() const { return {data, columns, rows, column_step, row_step}; }
  Matrix some_rows(int first, int count) const { return {row(first), count, columns, row_step}; }
  Matrix some_columns(int first, int count) const { return {data + first, rows, count, row_step}; }
};

/// Hands out matrices from this thread's working memory. They last until the thread makes another Workspace.
class Workspace {
 public:
  Matrix matrix(int rows, int columns) {
    thread_local std::deque<hwy::AlignedVector<float>> buffers;
    if (used_ == buffers.size()) buffers.emplace_back();
    hwy::AlignedVector<float>& buffer = buffers[used_++];
    // Rows that are a large power of two apart would compete for the same sets of the cache.
    const int step = padded(columns) + (columns > 0 && padded(columns) % 256 == 0 ? 16 : 0);
    if (std::ssize(buffer) < int64_t{rows} * step) buffer.resize(int64_t{rows} * step);
    return {buffer.data(), rows, columns, step};
  }

  Matrix zeros(int rows, int columns) {
    const Matrix out = matrix(rows, columns);
    std::fill(out.data, out.row(rows), 0.0F);
    return out;
  }

 private:
  std::size_t used_ = 0;
};

template <int height, int vectors>
HWY_INLINE void multiply_tile(const Matrix a, const Matrix b, const Matrix out, int top, int left) {
  Floats sums[height * vectors];
  HWY_UNROLL(16)
  for (Floats& sum : sums) sum = all(0);
  for (int k = 0; k < a.columns; ++k) {
    HWY_UNROLL(16)
    for (int t = 0; t < height * vectors; ++t) {
      const Floats factor = all(a.row(top + t / vectors)[k * a.column_step]);
      sums[t] = hn::MulAdd(factor, load<float>(b.row(k), left + t % vectors * lanes), sums[t]);
    }
  }
  HWY_UNROLL(16)
  for (int t = 0; t < height * vectors; ++t)
    store<float>(sums[t], out.row(top + t / vectors), left + t % vectors * lanes);
}

template <int height>
HWY_INLINE void multiply_rows(const Matrix a, const Matrix b, const Matrix out, int top) {
  int left = 0;
  for (; left + lanes < b.columns; left += 2 * lanes) multiply_tile<height, 2>(a, b, out, top, left);
  if (left < b.columns) multiply_tile<height, 1>(a, b, out, top, left);
}

/// out = a b, of which only `a` may be a transposed view.
inline Matrix multiply(const Matrix a, const Matrix b, const Matrix out) {
  constexpr int height = 6;
  if (a.rows < height) {
    for (int top = 0; top < a.rows; ++top) multiply_rows<1>(a, b, out, top);
  } else {  // the last tile overlaps the one before
    for (int top = 0; top < a.rows; top += height)
      multiply_rows<height>(a, b, out, std::min(top, a.rows - height));
  }
  return out;
}

inline void add_to(const Matrix sum, const Matrix term) {
  for (int r = 0; r < sum.rows; ++r) {
    for (int i = 0; i < sum.columns; i += lanes) {
      store<float>(load<float>(sum.row(r), i) + load<float>(term.row(r), i), sum.row(r), i);
    }
  }
}

inline Matrix transpose(const Matrix in, Workspace& space) {
  const Matrix out = space.matrix(in.columns, in.rows);
  for (int top = 0; top < in.rows; top += lanes) {
    for (int left = 0; left < in.columns; left += lanes) {
      transpose_square(
          [&](int i) HWY_ATTR { return top + i < in.rows ? load<float>(in.row(top + i), left) : all(0); },
          [&](int i, Floats column) HWY_ATTR {
            if (left + i < out.rows) store<float>(column, out.row(left + i), top);
          });
    }
  }
  return out;
}

/// Where a head's row starts in part `part` of a tensor that has `parts` of them side by side.
inline int64_t offset(const Head& head, int row, int part, int parts) {
  return ((head.first_row + row) * parts + part) * head.width + head.index * head.size;
}

template <class T>
Matrix read_head(const Head& head, const void* from, int part, int parts, Workspace& space) {
  const Matrix out = space.matrix(head.length, head.size);
  for (int r = 0; r < out.rows; ++r) {
    each_vector(0, out.columns, [=, at = offset(head, r, part, parts)](int64_t i, int n) HWY_ATTR {
      prefetch<T>(from, at + out.columns + i);  // for the next head
      store<float>(load<T>(from, at + i, n), out.row(r), i);
    });
  }
  return out;
}

template <class T>
void write_head(const Head& head, const Matrix in, void* to, int part, int parts) {
  for (int r = 0; r < in.rows; ++r) {
    each_vector(0, in.columns, [=, at = offset(head, r, part, parts)](int64_t i, int n) HWY_ATTR {
      prefetch<T>(to, at + in.columns + i);
      store<T>(load<float>(in.row(r), i), to, at + i, n);
    });
  }
}
