// Rows into 8-bit codes with a range each, and the integer dot products of their matmul back.

template <class T>
void quantize(Rows rows, const void* in, std::uint8_t* codes, float* lows, float* steps) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    const int64_t start = row * rows.width;
    Floats least = all(0);
    Floats most = all(0);
    each_vector(start, start + rows.width, [&](int64_t i, int n) HWY_ATTR {
      const Floats x = load<T>(in, i, n);
      least = hn::Min(least, x);
      most = hn::Max(most, x);
    });
    const float step = std::max((hn::ReduceMax(floats, most) - hn::ReduceMin(floats, least)) / 254, 1e-20F);
    const float zero =
        std::ceil(-hn::ReduceMin(floats, least) / step);  // a whole code, so that 0 stays exact
    lows[row] = -zero * step;
    steps[row] = step;
    each_vector(start, start + rows.width, [=](int64_t i, int n) HWY_ATTR {
      store<std::uint8_t>(hn::MulAdd(load<T>(in, i, n), all(1 / step), all(zero)), codes, i, n);
    });
  }
}

template <class T>
void quantize_weight(Rows rows, const void* in, int largest, std::int8_t* codes, float* sums, float* scales) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    const int64_t start = row * rows.width;
    Floats most = all(1e-20F);
    each_vector(start, start + rows.width,
                [&](int64_t i, int n) HWY_ATTR { most = hn::Max(most, hn::Abs(load<T>(in, i, n))); });
    scales[row] = hn::ReduceMax(floats, most) / largest;
    Floats sum = all(0);
    each_vector(start, start + rows.width, [&, factor = all(1 / scales[row])](int64_t i, int n) HWY_ATTR {
      const Floats code = hn::Round(load<T>(in, i, n) * factor);
      store<std::int8_t>(code, codes, i, n);
      sum = sum + code;
    });
    sums[row] = hn::ReduceSum(floats, sum);
  }
}

template <class T>
void dequantize(Rows rows, const std::int32_t* dots, const Quantization& quantization, const float* bias,
                void* out) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    each_vector(0, rows.width, [=, start = row * rows.width](int64_t i, int n) HWY_ATTR {
      const Floats value = dequantized(load<float>(dots, start + i, n), quantization, row, i, n);
      store<T>(value + load<float>(bias, i, n), out, start + i, n);
    });
  }
}
