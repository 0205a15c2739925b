#include "framework/encoder/weights.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <format>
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

at::Tensor random_tensor(const std::string& name, const std::vector<int64_t>& shape) {
  return shape.size() == 2 ? at::randn(shape) * 0.02 : at::full(shape, name.ends_with(".bias") ? 0.0 : 1.0);
}

}  // namespace

std::map<std::string, std::vector<int64_t>> tensor_shapes(const Architecture& a) {
  const TensorNames& names = a.names;
  std::map<std::string, std::vector<int64_t>> shapes;
  const auto embedding = [&](const std::string& name, int rows) {
    if (!name.empty()) shapes[name + ".weight"] = {rows, a.embedding_width};
  };
  const auto affine = [&](const std::string& layer, const std::string& name,
                          const std::vector<int64_t>& weight) {
    if (name.empty()) return;
    shapes[layer + name + ".weight"] = weight;
    if (a.biases) shapes[layer + name + ".bias"] = {weight[0]};
  };
  embedding(names.words, a.vocabulary);
  embedding(names.positions, a.position_kind == PositionKind::relative ? 2 * a.buckets : a.positions);
  embedding(names.token_types, a.token_types);
  affine("", names.embedding_norm, {a.embedding_width});
  if (a.embedding_width != a.width) affine("", names.embedding_projection, {a.width, a.embedding_width});
  for (int i = 0; i < a.layers; ++i) {
    const std::string layer = std::format("{}{}.", names.layer, i);
    if (names.query.empty()) affine(layer, names.qkv, {3 * a.width, a.width});
    for (const auto& name : {names.query, names.key, names.value, names.attention_output}) {
      affine(layer, name, {a.width, a.width});
    }
    // The norm in front of the first layer is that of the embeddings.
    if (i > 0 || !a.pre_norm) affine(layer, names.attention_norm, {a.width});
    affine(layer, names.up, {(a.gated ? 2 : 1) * a.inner_width, a.width});
    affine(layer, names.down, {a.width, a.inner_width});
    affine(layer, names.feed_forward_norm, {a.width});
  }
  for (const auto& name : {names.positions_norm, names.final_norm, names.transform_norm})
    affine("", name, {a.width});
  affine("", names.transform, {a.width, a.width});
  return shapes;
}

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

TensorMap random_weights(const Architecture& architecture) {
  TensorMap weights;
  for (const auto& [name, shape] : tensor_shapes(architecture)) weights[name] = random_tensor(name, shape);
  return weights;
}

}  // namespace kdlab
