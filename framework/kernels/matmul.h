#pragma once

// Matrix multiplications (matmuls). They run on kdlab's own loops, which need no preparation for a new shape.
// Where those lack the processor's fastest instructions, such as Intel's AMX, they run on oneDNN.

#include "framework/kernels/kernels.h"

namespace kdlab {

/// a b + bias, for matrices of one type that may be transposed views. The bias may be undefined.
Tensor tuned_matmul(const Tensor& a, const Tensor& b, const Tensor& bias = {});

std::unique_ptr<PackedWeight> tuned_pack(const Tensor& fp32_weight, Precision precision);

}  // namespace kdlab
