// Highway includes this file once per instruction set, and with it the .inc files.

#include "framework/kernels/simd/loops.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framework/kernels/simd/loops.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_SPR | HWY_AVX10_2)
#include <hwy/foreach_target.h>
// These follow foreach_target.h.
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kdlab::simd::HWY_NAMESPACE {

#include "framework/kernels/simd/lanes.inc"
#include "framework/kernels/simd/matrix.inc"
#include "framework/kernels/simd/positions.inc"
// These use the three above.
#include "framework/kernels/simd/attention.inc"
#include "framework/kernels/simd/elementwise.inc"
#include "framework/kernels/simd/norm.inc"
#include "framework/kernels/simd/quantize.inc"

template <class T>
constexpr Loops loops_of{gelu<T>,         gelu_backward<T>,      gated_gelu<T>, gated_gelu_backward<T>,
                         attention<T>,    attention_backward<T>, add_norm<T>,   add_norm_backward<T>,
                         add_columns<T>,  sum_of_squares<T>,     adamw<T>,      quantize<T>,
                         quantize_weight, quantize_int16<T>,     dequantize<T>};

const Loops* choose(bool bf16) { return bf16 ? &loops_of<hwy::bfloat16_t> : &loops_of<float>; }

}  // namespace kdlab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kdlab::simd {

HWY_EXPORT(choose);

const Loops& loops(bool bf16) { return *HWY_DYNAMIC_DISPATCH(choose)(bf16); }

}  // namespace kdlab::simd
#endif
