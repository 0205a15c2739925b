#include "framework/kernels/quantized.h"

#include <ATen/ATen.h>

#include "framework/kernels/parallel.h"

namespace kdlab {

QuantizedRows::QuantizedRows(const Tensor& rows)
    : codes(at::empty(rows.sizes(), at::kByte)), lows(rows.size(0)), steps(rows.size(0)) {
  each_block(rows, [&, &loops = loops_for(rows)](int64_t, simd::Rows block) {
    loops.quantize(block, rows.data_ptr(), codes.data_ptr<uint8_t>(), lows.data(), steps.data());
  });
}

Int16Rows::Int16Rows(const Tensor& fp32_rows)
    : codes(at::empty(fp32_rows.sizes(), at::kShort)), steps(fp32_rows.size(0)) {
  if (fp32_rows.numel() == 0) return;
  each_block(fp32_rows, [&, &loops = loops_for(fp32_rows)](int64_t, simd::Rows block) {
    loops.quantize_int16(block, fp32_rows.data_ptr(), codes.data_ptr<int16_t>(), steps.data());
  });
}

QuantizedWeight::QuantizedWeight(const Tensor& fp32_weight, simd::CodeLimit limit)
    : codes(at::empty(fp32_weight.sizes(), at::kChar)), sums(codes.size(0)), scales(codes.size(0)) {
  each_block(fp32_weight, [&, &loops = loops_for(fp32_weight)](int64_t, simd::Rows block) {
    loops.quantize_weight(block, fp32_weight.data_ptr<float>(), limit, codes.data_ptr<int8_t>(), sums.data(),
                          scales.data());
  });
}

}  // namespace kdlab
