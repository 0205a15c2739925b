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
void dequantize(Rows rows, const std::int32_t* dots, const float* lows, const float* steps,
                const float* weight_sums, const float* weight_scales, const float* bias, void* out) {
  const hn::RebindToSigned<decltype(floats)> integers;
  for (int64_t row = rows.first; row < rows.last; ++row) {
    const int64_t start = row * rows.width;
    each_vector(0, rows.width, [=, low = lows[row], step = steps[row]](int64_t i, int n) HWY_ATTR {
      const Floats dot = hn::ConvertTo(floats, hn::BitCast(integers, load<float>(dots, start + i, n)));
      const Floats sum = hn::MulAdd(dot, all(step), all(low) * load<float>(weight_sums, i, n));
      store<T>(hn::MulAdd(sum, load<float>(weight_scales, i, n), load<float>(bias, i, n)), out, start + i, n);
    });
  }
}
