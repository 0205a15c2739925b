#include "framework/encoder/mapped_tensors.h"

#include <ATen/ATen.h>
#include <sys/mman.h>
#include <unistd.h>

#include <format>
#include <memory>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

/// Takes the whole pages of these bytes out of the process's memory. A mapped file is unmapped only with the
/// last of its tensors, and the pages of the others would count as in use until then.
void release_pages(const at::Tensor& bytes) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  void* start = bytes.data_ptr();
  std::size_t size = bytes.nbytes();
  if (std::align(page, page, start, size)) madvise(start, size / page * page, MADV_DONTNEED);
}

}  // namespace

TensorMap map_tensors(const std::filesystem::path& path, StoredTensors (*parse)(std::string_view file)) try {
  static const std::map<std::string, at::ScalarType> types{
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw InputError(error.message());
  const at::Tensor file = at::from_file(path.string(), /*shared=*/false, size, at::kByte);
  TensorMap tensors;
  for (const auto& [name, stored] : parse(bytes_of(file))) {
    if (!types.contains(stored.type)) continue;
    const at::ScalarType type = types.at(stored.type);
    at::Tensor bytes = file.narrow(0, stored.offset, stored.size);
    if (stored.offset % at::elementSize(type) != 0) bytes = bytes.clone();
    const auto release = [bytes](void*) { release_pages(bytes); };
    const at::Tensor elements =
        at::from_blob(bytes.data_ptr(), bytes.numel() / at::elementSize(type), release, type);
    tensors[name] = stored.strides.empty() ? elements.view(stored.shape)
                                           : elements.as_strided(stored.shape, stored.strides).contiguous();
  }
  return tensors;
} catch (const InputError& error) {
  throw InputError(std::format("cannot read {}: {}", path.string(), error.what()));
}

std::string_view bytes_of(const at::Tensor& tensor) {
  return {static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()};
}

}  // namespace kdlab
