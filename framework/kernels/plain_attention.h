#pragma once

#include "framework/kernels/kernels.h"

namespace kdlab {

/// Kernels::attention in ordinary libtorch operations, on sequences that it pads to one length.
Tensor plain_attention(const Tensor& qkv, const Packing& packing, const AttentionOptions& options);

/// The sequences' rows of qkv, with queries and keys turned by their rotary positions if there are any.
Tensor rotated(const Tensor& qkv, const Packing& packing, const AttentionOptions& options);

/// The tensor of this name in the options' cache. If there is none yet, make() gives it.
template <class Make>
Tensor cached(const AttentionOptions& options, const std::string& name, const Make& make) {
  Tensor& tensor = (*options.cache)[name];
  if (!tensor.defined()) tensor = make();
  return tensor;
}

}  // namespace kdlab
