#include "framework/encoder/weights.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/encoder/pytorch_file.h"

namespace kdlab {
namespace {

TensorMap read_weights_file(const std::filesystem::path& path) {
  return path.extension() == ".safetensors" ? read_safetensors(path) : map_tensors(path, parse_pytorch_file);
}

/// The tensors of all the files that an index lists.
TensorMap read_shards(const std::filesystem::path& index) {
  std::map<std::string, std::string> shard_of_tensor;
  try {
    nlohmann::json::parse(read_file(index)).at("weight_map").get_to(shard_of_tensor);
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("{}: {}", index.string(), error.what()));
  }
  TensorMap tensors;
  std::set<std::string> read;
  for (const auto& [name, shard] : shard_of_tensor) {
    if (shard.find('/') != std::string::npos) {
      throw InputError(std::format("{}: the shard '{}' is not in the same folder", index.string(), shard));
    }
    if (read.insert(shard).second) tensors.merge(read_weights_file(index.parent_path() / shard));
  }
  return tensors;
}

std::filesystem::path find_weights(const std::filesystem::path& folder) {
  for (const char* name : {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                           "pytorch_model.bin.index.json"}) {
    if (std::filesystem::exists(folder / name)) return folder / name;
  }
  throw InputError(
      std::format("{} has no model.safetensors or pytorch_model.bin, whole or in shards", folder.string()));
}

}  // namespace

TensorMap read_weights(const std::filesystem::path& folder, const Architecture& architecture) {
  const auto path = find_weights(folder);
  TensorMap weights;
  for (const auto& [stored_name, tensor] :
       path.extension() == ".json" ? read_shards(path) : read_weights_file(path)) {
    std::string name =
        stored_name.substr(stored_name.starts_with(architecture.prefix) ? architecture.prefix.size() : 0);
    if (name.ends_with("LayerNorm.gamma")) name.replace(name.rfind('.'), name.size(), ".weight");
    if (name.ends_with("LayerNorm.beta")) name.replace(name.rfind('.'), name.size(), ".bias");
    weights[name] = tensor.to(at::kFloat);
  }
  // A model that was saved without a head has no transform. It is then drawn afresh, as in Transformers.
  const std::set transform{architecture.names.transform + ".weight",
                           architecture.names.transform_norm + ".weight"};
  const bool bare = std::ranges::none_of(transform, [&](const auto& name) { return weights.contains(name); });
  for (const auto& [name, shape] : tensor_shapes(architecture)) {
    if (bare && transform.contains(name)) weights[name] = random_tensor(name, shape);
    if (!weights.contains(name)) throw InputError(std::format("{} lacks the tensor {}", path.string(), name));
    if (weights[name].sizes() != shape) {
      throw InputError(c10::str(path.string(), ": ", name, " has the shape ", weights[name].sizes(),
                                ", but config.json calls for ", at::IntArrayRef(shape)));
    }
  }
  return weights;
}

}  // namespace kdlab
