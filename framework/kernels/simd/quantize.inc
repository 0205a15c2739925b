// Rows into integer codes with a range each, and the dot products of an int8 matmul back.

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

/// The largest sum of the numbers of one sign in any group of a row, as CodeLimit has them.
inline float largest_group(const float* row, int64_t width) {
  const hn::FixedTag<float, 4> four;
  auto most = hn::Zero(four);
  for (int64_t first = 0; first < width; first += 16) {
    auto sum = hn::Zero(four), sizes = hn::Zero(four);
    for (int64_t i = first; i < std::min(first + 16, width); i += 4) {
      const auto x = i + 4 <= width ? hn::LoadU(four, row + i) : hn::LoadN(four, row + i, width - i);
      sum = sum + x;
      sizes = sizes + hn::Abs(x);
    }
    most = hn::Max(most, sizes + hn::Reverse2(four, sizes) + hn::Abs(sum + hn::Reverse2(four, sum)));
  }
  return hn::ReduceMax(four, most) / 2;
}

inline void quantize_weight(Rows rows, const float* in, CodeLimit limit, std::int8_t* codes, float* sums,
                            float* scales) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    const int64_t start = row * rows.width;
    Floats most = all(1e-20F);
    each_vector(start, start + rows.width,
                [&](int64_t i, int n) HWY_ATTR { most = hn::Max(most, hn::Abs(load<float>(in, i, n))); });
    scales[row] = hn::ReduceMax(floats, most) / (limit == CodeLimit::pairs ? 63 : 127);
    // Rounding adds up to a half to each of a group's eight codes.
    if (limit == CodeLimit::groups)
      scales[row] = std::max(scales[row], largest_group(in + start, rows.width) / 124);
    Floats sum = all(0);
    each_vector(start, start + rows.width, [&, factor = all(1 / scales[row])](int64_t i, int n) HWY_ATTR {
      const Floats code = hn::Round(load<float>(in, i, n) * factor);
      store<std::int8_t>(code, codes, i, n);
      sum = sum + code;
    });
    sums[row] = hn::ReduceSum(floats, sum);
  }
}

template <class T>
void quantize_int16(Rows rows, const void* in, std::int16_t* codes, float* steps) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    const Rows one{row, row + 1, rows.width};
    const Floats step = int16_step(all(sum_of_squares<T>(one, in)));
    steps[row] = hn::GetLane(step);
    each_vector(one, [=, factor = all(1) / step](int64_t i, int n)
                         HWY_ATTR { store<std::int16_t>(load<T>(in, i, n) * factor, codes, i, n); });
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
