#pragma once

#include "framework/kernels/kernels.h"

namespace kdlab {

/// Kernels::attention in ordinary libtorch operations, on sequences that it pads to one length.
Tensor plain_attention(const Tensor& qkv, const Packing& packing, const AttentionOptions& options);

}  // namespace kdlab
