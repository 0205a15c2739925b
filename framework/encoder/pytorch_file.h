#pragma once

#include <string_view>

#include "framework/encoder/stored_tensor.h"

namespace kdlab {

/// The tensors of a dict that torch.save wrote, as a zip archive or in its form before PyTorch 1.6. No code
/// is run. Throws InputError if the file is damaged, or holds anything but tensors and plain containers.
StoredTensors parse_pytorch_file(std::string_view file);

}  // namespace kdlab
