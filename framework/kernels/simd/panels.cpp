// Highway includes this file once per instruction set, and with it the .inc files.

#include "framework/kernels/simd/panels.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framework/kernels/simd/panels.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_SPR | HWY_AVX10_2)
#include <hwy/foreach_target.h>
// These follow foreach_target.h.
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kdlab::simd::panels::HWY_NAMESPACE {

#include "framework/kernels/simd/lanes.inc"
// Each of these uses those above it.
#include "framework/kernels/simd/panel_layout.inc"
#include "framework/kernels/simd/panel_multiply.inc"

template <class T>
constexpr PanelLoops loops_of{panel_width, per_word<T>,       code_limit, panel_size<T>,
                              pack<T>,     transpose_rows<T>, multiply<T>};

const PanelLoops* choose(Element element) {
#if HWY_NATIVE_DOT_BF16
  if (element == Element::bf16) return &loops_of<hwy::bfloat16_t>;
#endif
  if (element == Element::int8) return &loops_of<std::int8_t>;
  if (element == Element::int16) return &loops_of<std::int16_t>;
  return element == Element::fp32 ? &loops_of<float> : nullptr;
}

bool is_avx2() { return HWY_TARGET == HWY_AVX2; }

}  // namespace kdlab::simd::panels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kdlab::simd {
namespace panels {

HWY_EXPORT(choose);
HWY_EXPORT(is_avx2);

const PanelLoops* dispatch(Element element) { return HWY_DYNAMIC_DISPATCH(choose)(element); }
bool dispatches_to_avx2() { return HWY_DYNAMIC_DISPATCH(is_avx2)(); }

}  // namespace panels

const PanelLoops* panel_loops(Element element) { return panels::dispatch(element); }

bool runs_on_avx2() { return panels::dispatches_to_avx2(); }

}  // namespace kdlab::simd
#endif
