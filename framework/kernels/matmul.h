#pragma once

// Matrix multiplications (matmuls). They run on kdlab's own loops, which need no preparation for a new shape.
// Where those lack the processor's fastest instructions, such as Intel's AMX, they run on oneDNN.

#include "framework/kernels/kernels.h"

namespace kdlab {

/// a b + bias, for matrices of one type that may be transposed views. The bias may be undefined.
Tensor tuned_matmul(const Tensor& a, const Tensor& b, const Tensor& bias = {});

/// The same for fp32 matrices, with each row of `a` and column of `b` rounded to int16 on a scale of its own.
/// simd/loops.h gives the scale.
Tensor int16_matmul(const Tensor& a, const Tensor& b, const Tensor& bias = {});

std::unique_ptr<PackedWeight> tuned_pack(const Tensor& fp32_weight, Precision precision);

}  // namespace kdlab
