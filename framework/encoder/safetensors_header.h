#pragma once

#include <string_view>

#include "framework/encoder/stored_tensor.h"

namespace kdlab {

/// The tensors that a whole safetensors file holds. Throws InputError unless they fill it exactly.
StoredTensors parse_safetensors_header(std::string_view file);

}  // namespace kdlab
