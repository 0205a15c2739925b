#pragma once

#include "framework/encoder/mapped_tensors.h"

namespace kdlab {

/// The file's floating-point tensors, as map_tensors() gives them.
TensorMap read_safetensors(const std::filesystem::path& path);

/// Replaces the file atomically. The tensors are stored as fp32.
void write_safetensors(const std::filesystem::path& path, const TensorMap& tensors);

}  // namespace kdlab
