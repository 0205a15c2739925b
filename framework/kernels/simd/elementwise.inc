// GELU, sums and the optimiser's update.

struct Normal {
  Floats below, density;
};

/// The standard normal distribution at x, within about 1e-6. Beyond |x| lies p(|x|) ^ -16 / 2, for a
/// polynomial p (Abramowitz and Stegun, 26.2.19), and the density is the slope of that. It needs no
/// exponential.
HWY_INLINE Normal normal(Floats x) {
  constexpr float terms[]{
      1, 0.0498673470F, 0.0211410061F, 0.0032776263F, 0.0000380036F, 0.0000488906F, 0.0000053830F};
  const Floats distance = hn::Min(hn::Abs(x), all(10));  // keeps clear of slow subnormal numbers
  Floats p = all(terms[6]);
  Floats slope = all(8 * 6 * terms[6]);
  HWY_UNROLL(6)
  for (int i = 5; i >= 0; --i) {
    p = hn::MulAdd(p, distance, all(terms[i]));
    if (i > 0) slope = hn::MulAdd(slope, distance, all(8 * i * terms[i]));
  }
  const Floats inverse = all(1) / p;
  Floats power = inverse;
  HWY_UNROLL(4)
  for (int i = 0; i < 4; ++i) power = power * power;
  const Floats tail = power * all(0.5F);
  return {hn::IfThenElse(x < all(0), tail, all(1) - tail), slope * power * inverse};
}

template <class T>
void gelu(Rows rows, const void* in, void* out) {
  each_vector(rows, [=](int64_t i, int n) HWY_ATTR {
    const Floats x = load<T>(in, i, n);
    store<T>(x * normal(x).below, out, i, n);
  });
}

template <class T>
void gelu_backward(Rows rows, const void* in, const void* d_out, void* d_in) {
  each_vector(rows, [=](int64_t i, int n) HWY_ATTR {
    const Floats x = load<T>(in, i, n);
    const Normal at = normal(x);
    store<T>(load<T>(d_out, i, n) * hn::MulAdd(x, at.density, at.below), d_in, i, n);
  });
}

template <class T>
void gated_gelu(Rows rows, const void* in, void* out) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    each_vector(0, rows.width, [=, at = 2 * row * rows.width](int64_t i, int n) HWY_ATTR {
      const Floats x = load<T>(in, at + i, n);
      store<T>(x * normal(x).below * load<T>(in, at + rows.width + i, n), out, row * rows.width + i, n);
    });
  }
}

template <class T>
void gated_gelu_backward(Rows rows, const void* in, const void* d_out, void* d_in) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    each_vector(0, rows.width, [=, at = 2 * row * rows.width](int64_t i, int n) HWY_ATTR {
      const Floats x = load<T>(in, at + i, n);
      const Floats gate = load<T>(in, at + rows.width + i, n);
      const Floats d = load<T>(d_out, row * rows.width + i, n);
      const Normal of_x = normal(x);
      store<T>(d * gate * hn::MulAdd(x, of_x.density, of_x.below), d_in, at + i, n);
      store<T>(d * x * of_x.below, d_in, at + rows.width + i, n);
    });
  }
}

template <class T>
void add_columns(Rows rows, const void* in, float* sums) {
  for (int64_t row = rows.first; row < rows.last; ++row) {
    each_vector(0, rows.width, [=](int64_t i, int n) HWY_ATTR {
      store<float>(load<float>(sums, i, n) + load<T>(in, row * rows.width + i, n), sums, i, n);
    });
  }
}

template <class T>
float sum_of_squares(Rows rows, const void* in) {
  Floats sum = all(0);
  each_vector(rows, [&](int64_t i, int n) HWY_ATTR {
    const Floats x = load<T>(in, i, n);
    sum = sum + x * x;
  });
  return hn::ReduceSum(floats, sum);
}

template <class T>
void adamw(Rows rows, const Adam& adam) {
  each_vector(rows, [a = adam](int64_t i, int n) HWY_ATTR {
    const Floats gradient = load<T>(a.gradient, i, n) * all(a.scale);
    const Floats mean = hn::MulAdd(load<float>(a.mean, i, n), all(a.beta1), gradient * all(1 - a.beta1));
    const Floats square =
        hn::MulAdd(load<float>(a.square, i, n), all(a.beta2), gradient * gradient * all(1 - a.beta2));
    const Floats change = all(a.rate) * mean / (hn::Sqrt(square) + all(a.epsilon));
    const Floats value = hn::MulSub(load<float>(a.value, i, n), all(a.shrink), change);
    // The mean of a rare word would decay into slow subnormal numbers.
    store<float>(hn::IfThenZeroElse(hn::Abs(mean) < all(1e-30F), mean), a.mean, i, n);
    store<float>(square, a.square, i, n);
    store<float>(value, a.value, i, n);
    store<T>(value, a.working, i, n);
  });
}
