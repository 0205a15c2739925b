#include "framework/encoder/safetensors_header.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

constexpr std::uint64_t largest_header = 100'000'000;  // the format's own limit

StoredTensor parse_stored_tensor(const std::string& name, const nlohmann::json& entry,
                                 std::size_t data_start) {
  const auto count = [&](const nlohmann::json& number) {
    if (!number.is_number_unsigned() || number.get<std::uint64_t>() >> 48 != 0) {
      throw InputError(std::format("tensor {} has an impossible shape or offset", name));
    }
    return number.get<std::size_t>();
  };
  StoredTensor tensor{.type = entry.at("dtype").get<std::string>()};
  if (!element_sizes.contains(tensor.type)) {
    throw InputError(std::format("tensor {} has the unsupported type {}", name, tensor.type));
  }
  tensor.size = element_sizes.at(tensor.type);
  bool overflow = false;
  for (const auto& extent : entry.at("shape").get_ref<const nlohmann::json::array_t&>()) {
    tensor.shape.push_back(count(extent));
    overflow |= __builtin_mul_overflow(tensor.size, count(extent), &tensor.size);
  }
  const std::size_t begin = count(entry.at("data_offsets").at(0));
  const std::size_t end = count(entry.at("data_offsets").at(1));
  if (overflow || end < begin || end - begin != tensor.size) {
    throw InputError(std::format("the shape of tensor {} disagrees with its size in bytes", name));
  }
  tensor.offset = data_start + begin;
  return tensor;
}

}  // namespace

StoredTensors parse_safetensors_header(std::string_view file) {
  std::uint64_t length = 0;
  if (file.size() >= sizeof length) std::memcpy(&length, file.data(), sizeof length);
  if (length == 0 || length > largest_header || length > file.size() - sizeof length) {
    throw InputError("it is truncated or not a safetensors file");
  }
  std::size_t end = sizeof length + length;
  StoredTensors tensors;
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  try {
    const auto header = nlohmann::json::parse(file.substr(sizeof length, length));
    for (const auto& [name, entry] : header.get_ref<const nlohmann::json::object_t&>()) {
      if (name == "__metadata__") continue;
      const StoredTensor& tensor = tensors[name] = parse_stored_tensor(name, entry, end);
      ranges.emplace_back(tensor.offset, tensor.size);
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("its header is malformed: {}", error.what()));
  }
  std::ranges::sort(ranges);
  for (const auto& [offset, size] : ranges) {
    if (offset != end) throw InputError("its tensors overlap or leave a gap");
    end += size;
  }
  if (end != file.size()) {
    throw InputError(std::format("it is {}: its header describes {} bytes, and it has {}",
                                 end > file.size() ? "truncated" : "too long", end, file.size()));
  }
  return tensors;
}

}  // namespace kdlab
