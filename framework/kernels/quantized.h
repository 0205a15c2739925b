#pragma once

// The operands of an int8 or int16 matmul.

#include "framework/kernels/kernels.h"
#include "framework/kernels/simd/loops.h"

namespace kdlab {

/// Rows [n, in] as low + step * code, with unsigned codes and a range for each row.
struct QuantizedRows {
  explicit QuantizedRows(const Tensor& rows);

  Tensor codes;
  std::vector<float> lows, steps;
};

/// Rows [n, in] as step * code, with int16 codes and a step for each row.
struct Int16Rows {
  explicit Int16Rows(const Tensor& fp32_rows);

  Tensor codes;
  std::vector<float> steps;
};

/// A weight [out, in] as scale * code, with signed codes and a scale for each output.
struct QuantizedWeight {
  QuantizedWeight(const Tensor& fp32_weight, simd::CodeLimit limit);

  simd::Quantization times(const QuantizedRows& rows) const {
    return {rows.lows.data(), rows.steps.data(), sums.data(), scales.data()};
  }

  Tensor codes;
  std::vector<float> sums, scales;  // sums are of each output's codes
};

}  // namespace kdlab
