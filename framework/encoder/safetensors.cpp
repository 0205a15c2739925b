#include "framework/encoder/safetensors.h"

#include <ATen/ATen.h>

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/encoder/safetensors_header.h"

namespace kdlab {
namespace {

std::string_view bytes_of(const at::Tensor& tensor) {
  return {static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()};
}

}  // namespace

TensorMap read_safetensors(const std::filesystem::path& path) try {
  static const std::map<std::string, at::ScalarType> types{
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw InputError(error.message());
  const at::Tensor file = at::from_file(path.string(), /*shared=*/false, size, at::kByte);
  TensorMap tensors;
  for (const auto& [name, stored] : parse_safetensors_header(bytes_of(file))) {
    if (!types.contains(stored.type)) continue;
    at::Tensor bytes = file.narrow(0, stored.offset, stored.size);
    if (stored.offset % at::elementSize(types.at(stored.type)) != 0) bytes = bytes.clone();
    tensors[name] = at::from_blob(bytes.data_ptr(), stored.shape, [bytes](void*) {}, types.at(stored.type));
  }
  return tensors;
} catch (const InputError& error) {
  throw InputError(std::format("cannot read {}: {}", path.string(), error.what()));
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
