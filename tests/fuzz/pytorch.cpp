#include <cstdlib>

#include "datasets/io/input_error.h"
#include "framework/encoder/pytorch_file.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  for (const auto& [name, tensor] : kdlab::parse_pytorch_file({data, size})) {
    if (tensor.size == 0) continue;
    std::size_t last = 0;  // the element that lies farthest in
    for (std::size_t i = 0; i < tensor.shape.size(); ++i)
      last += (tensor.shape[i] - 1) * tensor.strides.at(i);
    const bool within = tensor.offset <= size && tensor.size <= size - tensor.offset;
    if (!within || (last + 1) * kdlab::element_sizes.at(tensor.type) != tensor.size) std::abort();
  }
  return 0;
} catch (const kdlab::InputError&) {
  return 0;
}
