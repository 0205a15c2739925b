#include "framework/encoder/safetensors.h"

#include <ATen/ATen.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "datasets/io/files.h"
#include "framework/encoder/safetensors_header.h"

namespace kdlab {

TensorMap read_safetensors(const std::filesystem::path& path) {
  return map_tensors(path, parse_safetensors_header);
}

void write_safetensors(const std::filesystem::path& path, const TensorMap& tensors) {
  nlohmann::json header{{"__metadata__", {{"format", "pt"}}}};
  std::vector<at::Tensor> stored;
  std::size_t end = 0;
  for (const auto& [name, tensor] : tensors) {
    stored.push_back(tensor.to(at::kCPU, at::kFloat).contiguous());
    const std::size_t begin = std::exchange(end, end + stored.back().nbytes());
    header[name] = {{"dtype", "F32"}, {"shape", tensor.sizes().vec()}, {"data_offsets", {begin, end}}};
  }
  std::string text = header.dump();
  const std::uint64_t length =
      (text.size() + 8 + 63) / 64 * 64 - 8;  // so that the data starts on a cache line
  text.resize(length, ' ');
  std::vector<std::string_view> parts{{reinterpret_cast<const char*>(&length), sizeof length}, text};
  for (const at::Tensor& tensor : stored) parts.push_back(bytes_of(tensor));
  write_file(path, parts);
}

}  // namespace kdlab
