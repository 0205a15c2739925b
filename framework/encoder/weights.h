#pragma once

#include "framework/encoder/architecture.h"
#include "framework/encoder/safetensors.h"

namespace kdlab {

/// The tensors of a model folder in fp32, without their prefix. They come from the first that it has of
/// model.safetensors, its shards, pytorch_model.bin and its shards. A missing or misshapen encoder tensor is
/// an error.
TensorMap read_weights(const std::filesystem::path& folder, const Architecture& architecture);

/// An encoder's tensors as Transformers initialises BERT's, from libtorch's default generator.
TensorMap random_weights(const Architecture& architecture);

/// The shape of each tensor that the encoder has, by its name without the prefix.
std::map<std::string, std::vector<int64_t>> tensor_shapes(const Architecture& architecture);

}  // namespace kdlab
