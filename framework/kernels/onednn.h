#pragma once

// The bf16 and int8 matmuls of matmul.h, on oneDNN.

#include "framework/kernels/kernels.h"

namespace kdlab {

/// Needs cpu_has_bf16().
Tensor onednn_matmul(const Tensor& a, const Tensor& b, const Tensor& bias);

/// For int8, or for bf16 if cpu_has_bf16().
std::unique_ptr<PackedWeight> onednn_pack(const Tensor& fp32_weight, Precision precision);

/// Whether oneDNN may use Intel's matrix instructions here.
bool cpu_has_amx();

/// With AVX2 alone, oneDNN multiplies int8 in its reference code, several times slower than fp32.
bool onednn_has_int8();

}  // namespace kdlab
