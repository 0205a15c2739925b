#pragma once

// The tensors that an architecture calls for.

#include "framework/encoder/architecture.h"
#include "framework/encoder/mapped_tensors.h"

namespace kdlab {

/// The shape of each tensor that the encoder has, by its name without the prefix.
std::map<std::string, std::vector<int64_t>> tensor_shapes(const Architecture& architecture);

/// A tensor as Transformers initialises BERT's, from libtorch's default generator.
at::Tensor random_tensor(const std::string& name, const std::vector<int64_t>& shape);

/// All of an encoder's tensors, drawn in that way.
TensorMap random_weights(const Architecture& architecture);

}  // namespace kdlab
