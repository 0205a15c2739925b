// Dropout, residual and layer norm in one pass over a row.

/// Writes dropout(row) + residual, less its mean, to `centred`, and returns 1 / its standard deviation.
template <class T>
float centre(const Norm norm, int64_t start, int64_t width, float* centred) {
  Floats sum = all(0);
  each_vector(0, width, [&](int64_t i, int n) HWY_ATTR {
    const Floats x = dropped(load<T>(norm.rows, start + i, n), norm.dropout, start + i) +
                     load<T>(norm.residual, start + i, n);
    store<float>(x, centred, i);
    sum = sum + x;
  });
  const Floats mean = all(hn::ReduceSum(floats, sum) / width);
  Floats squares = all(0);
  each_vector(0, width, [&](int64_t i, int n) HWY_ATTR {
    const Floats x = hn::IfThenElseZero(hn::FirstN(floats, n), load<float>(centred, i) - mean);
    store<float>(x, centred, i);
    squares = hn::MulAdd(x, x, squares);
  });
  return 1 / std::sqrt(hn::ReduceSum(floats, squares) / width + norm.epsilon);
}

template <class T>
void add_norm(Rows rows, const Norm& norm, const float* bias, void* out) {
  float* centred = scratch(padded(rows.width));
  for (int64_t start = rows.first * rows.width; start < rows.last * rows.width; start += rows.width) {
    const float scale = centre<T>(norm, start, rows.width, centred);
    each_vector(0, rows.width, [=](int64_t i, int n) HWY_ATTR {
      const Floats x = load<float>(centred, i) * all(scale);
      store<T>(hn::MulAdd(x, load<float>(norm.gain, i, n), load<float>(bias, i, n)), out, start + i, n);
    });
  }
}

template <class T>
void add_norm_backward(Rows rows, const Norm& norm, const void* d_out, void* d_rows, void* d_residual,
                       float* d_gain, float* d_bias) {
  float* centred = scratch(padded(rows.width));
  for (int64_t start = rows.first * rows.width; start < rows.last * rows.width; start += rows.width) {
    const float scale = centre<T>(norm, start, rows.width, centred);
    Floats sum = all(0);
    Floats along = all(0);
    each_vector(0, rows.width, [&](int64_t i, int n) HWY_ATTR {
      const Floats x = load<float>(centred, i) * all(scale);
      const Floats d = load<T>(d_out, start + i, n);
      store<float>(hn::MulAdd(d, x, load<float>(d_gain, i, n)), d_gain, i, n);
      store<float>(d + load<float>(d_bias, i, n), d_bias, i, n);
      const Floats d_x = d * load<float>(norm.gain, i, n);
      sum = sum + d_x;
      along = hn::MulAdd(d_x, x, along);
    });
    const float mean = hn::ReduceSum(floats, sum) / rows.width;
    const float slope = hn::ReduceSum(floats, along) / rows.width * scale;
    each_vector(0, rows.width, [=](int64_t i, int n) HWY_ATTR {
      const Floats d_x = load<T>(d_out, start + i, n) * load<float>(norm.gain, i, n);
      const Floats d_sum = (d_x - hn::MulAdd(load<float>(centred, i), all(slope), all(mean))) * all(scale);
      store<T>(d_sum, d_residual, start + i, n);
      store<T>(dropped(d_sum, norm.dropout, start + i), d_rows, start + i, n);
    });
  }
}
