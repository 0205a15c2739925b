#pragma once

// Matrix multiplications (matmuls) on oneDNN.

#include "framework/kernels/kernels.h"

namespace kdlab {

/// a b + bias, for matrices of one type that may be transposed views. The bias may be undefined.
Tensor onednn_matmul(const Tensor& a, const Tensor& b, const Tensor& bias = {});

std::unique_ptr<PackedWeight> pack_for_onednn(const Tensor& fp32_weight, Precision precision);

}  // namespace kdlab
