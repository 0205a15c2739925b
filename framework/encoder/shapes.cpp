#include "framework/encoder/shapes.h"

#include <ATen/ATen.h>

#include <format>

namespace kdlab {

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

at::Tensor random_tensor(const std::string& name, const std::vector<int64_t>& shape) {
  return shape.size() == 2 ? at::randn(shape) * 0.02 : at::full(shape, name.ends_with(".bias") ? 0.0 : 1.0);
}

TensorMap random_weights(const Architecture& architecture) {
  TensorMap weights;
  for (const auto& [name, shape] : tensor_shapes(architecture)) weights[name] = random_tensor(name, shape);
  return weights;
}

}  // namespace kdlab
