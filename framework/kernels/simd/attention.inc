// Attention for one head of one sequence, in fp32 matrices small enough to stay in cache.

/// A view of working memory. As stored, its rows are padded to whole vectors.
struct Matrix {
  float* data;
  int rows, columns, row_step, column_step = 1;

  float* row(int index) const { return data + index * row_step; }
  Matrix transposed() const { return {data, columns, rows, column_step, row_step}; }
};

/// Hands out the matrices of one head.
class Workspace {
 public:
  explicit Workspace(const Head& head)
      : next_(scratch(int64_t{padded(head.length)} * (2 * padded(head.length) + 8 * padded(head.size)))) {}

  Matrix matrix(int rows, int columns) {
    const Matrix taken{next_, rows, columns, padded(columns)};
    next_ += rows * taken.row_step;
    return taken;
  }

 private:
  float* next_;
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

inline Matrix transpose(const Matrix in, Workspace& space) {
  const Matrix out = space.matrix(in.columns, in.rows);
  for (int r = 0; r < out.rows; ++r) {
    float* to = out.row(r);
    store<float>(all(0), to, out.row_step - lanes);
    HWY_UNROLL(4)
    for (int c = 0; c < out.columns; ++c) to[c] = in.row(c)[r];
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
      store<float>(load<T>(from, at + i, n), out.row(r), i);
    });
  }
  return out;
}

template <class T>
void write_head(const Head& head, const Matrix in, void* to, int part, int parts) {
  for (int r = 0; r < in.rows; ++r) {
    each_vector(0, in.columns, [=, at = offset(head, r, part, parts)](int64_t i, int n) HWY_ATTR {
      store<T>(load<float>(in.row(r), i), to, at + i, n);
    });
  }
}

/// softmax(queries keys' / sqrt(size))
inline Matrix attention_weights(const Matrix queries, const Matrix keys, Workspace& space) {
  const Matrix weights = multiply(queries, transpose(keys, space), space.matrix(keys.rows, keys.rows));
  const Floats scale = all(1 / std::sqrt(static_cast<float>(keys.columns)));
  for (int r = 0; r < weights.rows; ++r) {
    float* row = weights.row(r);
    Floats most = all(std::numeric_limits<float>::lowest());
    each_vector(0, weights.columns, [&](int64_t i, int n) HWY_ATTR {
      most = hn::MaskedMaxOr(most, hn::FirstN(floats, n), most, load<float>(row, i));
    });
    most = hn::MaxOfLanes(floats, most);
    Floats sum = all(0);
    each_vector(0, weights.columns, [&](int64_t i, int n) HWY_ATTR {
      const Floats exponent =
          hn::Max((load<float>(row, i) - most) * scale, all(-40));  // no subnormal numbers
      const Floats weight = hn::IfThenElseZero(hn::FirstN(floats, n), hn::Exp(floats, exponent));
      store<float>(weight, row, i);
      sum = sum + weight;
    });
    const Floats share = all(1) / hn::SumOfLanes(floats, sum);
    for (int i = 0; i < weights.columns; i += lanes) store<float>(load<float>(row, i) * share, row, i);
  }
  return weights;
}

inline void drop_weights(const Head& head, const Matrix weights) {
  if (head.dropout.rate == 0) return;
  for (int r = 0; r < weights.rows; ++r) {
    const int64_t index = ((head.first_row + r) * (head.width / head.size) + head.index) * 1024;
    float* row = weights.row(r);
    for (int i = 0; i < weights.columns; i += lanes) {
      store<float>(dropped(load<float>(row, i), head.dropout, index + i), row, i);
    }
  }
}

template <class T>
void attention(const Head& head, void* out) {
  Workspace space(head);
  const Matrix queries = read_head<T>(head, head.qkv, 0, 3, space);
  const Matrix keys = read_head<T>(head, head.qkv, 1, 3, space);
  const Matrix values = read_head<T>(head, head.qkv, 2, 3, space);
  const Matrix weights = attention_weights(queries, keys, space);
  drop_weights(head, weights);
  write_head<T>(head, multiply(weights, values, queries), out, 0, 1);
}

/// Computes the weights again, which costs less than storing them.
template <class T>
void attention_backward(const Head& head, const void* d_out, void* d_qkv) {
  Workspace space(head);
  const Matrix queries = read_head<T>(head, head.qkv, 0, 3, space);
  const Matrix keys = read_head<T>(head, head.qkv, 1, 3, space);
  const Matrix values = read_head<T>(head, head.qkv, 2, 3, space);
  const Matrix d_attended = read_head<T>(head, d_out, 0, 1, space);
  const Matrix weights = attention_weights(queries, keys, space);
  const Matrix d_scores = multiply(d_attended, transpose(values, space), space.matrix(head.length, head.length));
  drop_weights(head, d_scores);
  const Floats scale = all(1 / std::sqrt(static_cast<float>(head.size)));
  for (int r = 0; r < head.length; ++r) {
    const float* weight = weights.row(r);
    float* d = d_scores.row(r);
    Floats mean = all(0);
    for (int i = 0; i < head.length; i += lanes)
      mean = hn::MulAdd(load<float>(weight, i), load<float>(d, i), mean);
    mean = hn::SumOfLanes(floats, mean);
    for (int i = 0; i < head.length; i += lanes) {
      store<float>(load<float>(weight, i) * (load<float>(d, i) - mean) * scale, d, i);
    }
  }
  drop_weights(head, weights);
  const Matrix result = space.matrix(head.length, head.size);
  write_head<T>(head, multiply(d_scores, keys, result), d_qkv, 0, 3);
  write_head<T>(head, multiply(d_scores.transposed(), queries, result), d_qkv, 1, 3);
  write_head<T>(head, multiply(weights.transposed(), d_attended, result), d_qkv, 2, 3);
}
