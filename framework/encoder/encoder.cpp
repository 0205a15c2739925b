#include "framework/encoder/encoder.h"

#include <ATen/ATen.h>

#include <format>
#include <span>

namespace kdlab {
namespace {

// Queries, keys and values come from one matmul, whose tensors are named with this in place of the three.
constexpr std::string_view fused = "qkv";
constexpr std::array<std::string_view, 3> unfused{"query", "key", "value"};
constexpr auto word_table = "embeddings.word_embeddings.weight";

/// The names under which a parameter's equal parts are stored.
std::vector<std::string> stored_names(const std::string& name) {
  const auto position = name.find(fused);
  if (position == std::string::npos) return {name};
  std::vector<std::string> names;
  names.reserve(unfused.size());
  for (const auto part : unfused) names.push_back(std::string(name).replace(position, fused.size(), part));
  return names;
}

}  // namespace

void make_working(Parameter& parameter, at::ScalarType type) {
  parameter.working = parameter.value.to(type).detach().requires_grad_(parameter.trained);
}

Encoder::Encoder(const Architecture& architecture, const TensorMap& weights, const Compute& compute)
    : architecture_(architecture), compute_(compute), words_(weights.at(word_table), compute) {
  const auto take = [&](const std::string& name) {
    std::vector<Tensor> parts;
    for (const std::string& part : stored_names(name)) parts.push_back(weights.at(part));
    return Parameter{.name = name,
                     .value = (parts.size() == 1 ? parts[0] : at::cat(parts)).to(compute.device)};
  };
  const auto affine = [&](const std::string& name) {
    return Affine{take(name + ".weight"), take(name + ".bias")};
  };
  positions_ = take("embeddings.position_embeddings.weight");
  types_ = take("embeddings.token_type_embeddings.weight");
  embedding_norm_ = affine("embeddings.LayerNorm");
  for (int i = 0; i < architecture.layers; ++i) {
    const auto part = [&](const char* name) { return affine(std::format("encoder.layer.{}.{}", i, name)); };
    layers_.push_back({part("attention.self.qkv"), part("attention.output.dense"),
                       part("attention.output.LayerNorm"), part("intermediate.dense"), part("output.dense"),
                       part("output.LayerNorm")});
  }
}

void Encoder::prepare_training(double dropout) {
  dropout_ = dropout;
  row_type_ = row_type(compute_.training);
  for (Parameter* parameter : parameters()) make_working(*parameter);
  for (Layer& layer : layers_) {
    for (Affine* matmul : {&layer.qkv, &layer.attention_output, &layer.up, &layer.down}) {
      matmul->packed.reset();
      make_working(matmul->weight, row_type_);
    }
  }
}

void Encoder::prepare_prediction(Precision precision) {
  dropout_ = 0;
  row_type_ = row_type(precision);
  for (Parameter* parameter : parameters()) make_working(*parameter);
  for (Layer& layer : layers_) {
    for (Affine* matmul : {&layer.qkv, &layer.attention_output, &layer.up, &layer.down}) {
      matmul->packed = compute_.kernels->pack(matmul->weight.value, precision);
    }
  }
}

Tensor Encoder::dense(const Tensor& rows, const Affine& layer) const {
  if (layer.packed) return layer.packed->apply(rows, layer.bias.working);
  return compute_.kernels->linear(rows, layer.weight.working, layer.bias.working);
}

Tensor Encoder::add_norm(const Tensor& rows, const Tensor& residual, const Affine& norm,
                         double dropout) const {
  return compute_.kernels->add_norm(rows, residual, norm.weight.working, norm.bias.working,
                                    architecture_.epsilon, dropout);
}

Tensor Encoder::embed(const Batch& batch) const {
  std::vector<int> positions;
  for (int s = 0; s < batch.packing.sequences(); ++s) {
    for (int i = 0; i < batch.packing.length(s); ++i) positions.push_back(architecture_.first_position + i);
  }
  const Tensor offsets = positions_.working.index_select(0, compute_.indices(positions)) + types_.working[0];
  return at::dropout(add_norm(words_(batch.ids), offsets, embedding_norm_, 0), dropout_, true).to(row_type_);
}

Tensor Encoder::apply(const Layer& layer, Tensor states, const Packing& packing, const Tensor& wanted) const {
  const Kernels& kernels = *compute_.kernels;
  Tensor attended = kernels.attention(dense(states, layer.qkv), packing, architecture_.heads, dropout_);
  if (wanted.defined()) {
    states = states.index_select(0, wanted);
    attended = attended.index_select(0, wanted);
  }
  states = add_norm(dense(attended, layer.attention_output), states, layer.attention_norm, dropout_);
  return add_norm(dense(kernels.gelu(dense(states, layer.up)), layer.down), states, layer.down_norm,
                  dropout_);
}

Tensor Encoder::forward(const Batch& batch, int top_layers) const {
  const int last = architecture_.layers - top_layers - 1;
  Tensor states = embed(batch);
  for (const Layer& layer : std::span(layers_).first(last)) states = apply(layer, states, batch.packing);
  return apply(layers_[last], states, batch.packing, compute_.indices(batch.rows));
}

Tensor Encoder::finish(const Tensor& states, const Packing& packing, int top_layers) const {
  Tensor rows = states.to(row_type_);
  for (const Layer& layer : std::span(layers_).last(top_layers)) rows = apply(layer, rows, packing);
  return rows;
}

void Encoder::freeze_below(int layers) {
  for (Parameter* parameter : {&positions_, &types_, &embedding_norm_.weight, &embedding_norm_.bias}) {
    parameter->trained = false;
  }
  for (int i = 0; i < layers; ++i) {
    for (Affine* part : layers_.at(i).parts()) part->weight.trained = part->bias.trained = false;
  }
}

std::vector<Parameter*> Encoder::parameters() {
  std::vector<Parameter*> all{&words_.parameter(), &positions_, &types_, &embedding_norm_.weight,
                              &embedding_norm_.bias};
  for (Layer& layer : layers_) {
    for (Affine* part : layer.parts()) all.insert(all.end(), {&part->weight, &part->bias});
  }
  return all;
}

TensorMap Encoder::weights() {
  TensorMap weights{{word_table, words_.table()}};
  for (const Parameter* parameter : parameters()) {
    if (parameter == &words_.parameter()) continue;
    const std::vector<std::string> names = stored_names(parameter->name);
    const std::vector<Tensor> parts = parameter->value.chunk(std::ssize(names));
    for (std::size_t i = 0; i < names.size(); ++i) weights[names[i]] = parts[i];
  }
  return weights;
}

}  // namespace kdlab
