#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <string_view>

#include "framework/encoder/stored_tensor.h"

namespace kdlab {

using TensorMap = std::map<std::string, at::Tensor>;

/// The floating-point tensors that `parse` finds in a file, mapped into memory: they are read when used, and
/// writing to them is private.
TensorMap map_tensors(const std::filesystem::path& path, StoredTensors (*parse)(std::string_view file));

/// The memory of a contiguous tensor.
std::string_view bytes_of(const at::Tensor& tensor);

}  // namespace kdlab
