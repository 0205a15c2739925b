#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>

namespace kdlab {

using TensorMap = std::map<std::string, at::Tensor>;

/// The file's floating-point tensors, mapped into memory: they are read when used, and writing to them is
/// private.
TensorMap read_safetensors(const std::filesystem::path& path);

/// Replaces the file atomically. The tensors are stored as fp32.
void write_safetensors(const std::filesystem::path& path, const TensorMap& tensors);

}  // namespace kdlab
