#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

struct StoredTensor {
  std::string type;  // as the format names it: "F32", "BF16", "I64"
  std::vector<std::int64_t> shape;
  std::size_t offset = 0;  // in bytes from the start of the file
  std::size_t size = 0;    // in bytes
};

/// The tensors that a whole safetensors file holds. Throws InputError unless they fill it exactly.
std::map<std::string, StoredTensor> parse_safetensors_header(std::string_view file);

}  // namespace kdlab
