#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kdlab {

/// Where a tensor lies in a file of weights.
struct StoredTensor {
  std::string type;  // a key of element_sizes
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  // in elements; none if they follow each other, row by row
  std::size_t offset = 0;             // in bytes from the start of the file
  std::size_t size = 0;               // in bytes
};

using StoredTensors = std::map<std::string, StoredTensor>;

/// In bytes, for each type as safetensors names it.
inline const std::map<std::string, std::size_t> element_sizes{{"F64", 8}, {"F32", 4}, {"F16", 2}, {"BF16", 2},
                                                              {"I64", 8}, {"I32", 4}, {"I16", 2}, {"I8", 1},
                                                              {"U8", 1},  {"BOOL", 1}};

}  // namespace kdlab
