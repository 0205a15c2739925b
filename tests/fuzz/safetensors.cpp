#include <cstdlib>

#include "datasets/io/input_error.h"
#include "framework/encoder/safetensors_header.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    for (const auto& [name, tensor] : kdlab::parse_safetensors_header({data, size})) {
      if (tensor.offset > size || tensor.size > size - tensor.offset) std::abort();
    }
  } catch (const kdlab::InputError&) {
    return 0;
  }
  return 0;
}
