#pragma once

#include "framework/encoder/safetensors.h"
#include "framework/encoder/shapes.h"

namespace kdlab {

/// The tensors of a model folder in fp32, without their prefix. They come from the first that it has of
/// model.safetensors, its shards, pytorch_model.bin and its shards. A missing or misshapen encoder tensor is
/// an error.
TensorMap read_weights(const std::filesystem::path& folder, const Architecture& architecture);

}  // namespace kdlab
