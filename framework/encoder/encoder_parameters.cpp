// The encoder's parameters: loading, listing and storing them. encoder.cpp computes with them.

#include <ATen/ATen.h>

#include <format>
#include <span>

#include "framework/encoder/encoder.h"
#include "framework/encoder/positions.h"

namespace kdlab {

void make_working(Parameter& parameter, at::ScalarType type) {
  parameter.working = parameter.value.to(type).detach().requires_grad_(parameter.trained);
}

Encoder::Encoder(const Architecture& architecture, const TensorMap& weights, const Compute& compute)
    : architecture_(architecture),
      compute_(compute),
      words_(weights.at(architecture.names.words + ".weight"), compute) {
  TensorMap own;  // a file may hold more, such as a module that the config turns off
  for (const auto& [name, shape] : tensor_shapes(architecture)) own[name] = weights.at(name);
  const TensorNames& names = architecture.names;
  positions_ = load(own, names.positions);
  token_types_ = load(own, names.token_types);
  embedding_norm_ = load(own, names.embedding_norm);
  embedding_projection_ = load(own, names.embedding_projection);
  positions_norm_ = load(own, names.positions_norm);
  for (int i = 0; i < architecture.layers; ++i) {
    const auto part = [&](const std::string& name) {
      return load(own, std::format("{}{}.{}", names.layer, i, name));
    };
    layers_.push_back({part(names.qkv), part(names.attention_output), part(names.attention_norm),
                       part(names.up), part(names.down), part(names.feed_forward_norm)});
  }
  final_norm_ = load(own, names.final_norm);
  transform_ = load(own, names.transform);
  transform_norm_ = load(own, names.transform_norm);

  std::map<double, Tensor> rotations;  // by base
  for (auto layer = layers_.begin(); const auto& [base, window] : architecture.rotary_layers) {
    if (!rotations.contains(base)) rotations[base] = rotation_table(architecture, base).to(compute.device);
    layer->rotation = rotations[base];
    layer++->window = window;
  }
}

/// The names under which a parameter's equal parts are stored: three for queries, keys and values, or else
/// its own.
std::vector<std::string> Encoder::stored_names(const std::string& name) const {
  const TensorNames& names = architecture_.names;
  const auto position = name.find(names.qkv);
  if (position == std::string::npos || names.query.empty()) return {name};
  const auto with = [&](const std::string& part) {
    return std::string(name).replace(position, names.qkv.size(), part);
  };
  return {with(names.query), with(names.key), with(names.value)};
}

Encoder::Module Encoder::load(const TensorMap& weights, const std::string& name) const {
  const auto parameter = [&](const std::string& full_name) {
    std::vector<Tensor> parts;
    for (const std::string& part : stored_names(full_name)) {
      if (!weights.contains(part)) return Parameter{.trained = false};
      parts.push_back(weights.at(part));
    }
    return Parameter{.name = full_name,
                     .value = (parts.size() == 1 ? parts[0] : at::cat(parts)).to(compute_.device)};
  };
  Module module{parameter(name + ".weight"), parameter(name + ".bias")};
  if (module.present() && !architecture_.biases) {
    module.bias.value = module.bias.working =
        at::zeros({module.weight.value.size(0)}, module.weight.value.options());
  }
  return module;
}

std::vector<Encoder::Module*> Encoder::modules(int layers, bool with_output) {
  std::vector<Module*> all{&positions_, &token_types_, &embedding_norm_, &embedding_projection_,
                           &positions_norm_};
  for (Layer& layer : std::span(layers_).first(layers)) {
    all.insert(all.end(), {&layer.qkv, &layer.attention_output, &layer.attention_norm, &layer.up, &layer.down,
                           &layer.feed_forward_norm});
  }
  if (with_output) all.insert(all.end(), {&final_norm_, &transform_, &transform_norm_});
  std::erase_if(all, [](const Module* module) { return !module->present(); });
  return all;
}

std::vector<Encoder::Module*> Encoder::dense_modules() {
  std::vector<Module*> all{&embedding_projection_, &transform_};
  for (Layer& layer : layers_)
    all.insert(all.end(), {&layer.qkv, &layer.attention_output, &layer.up, &layer.down});
  std::erase_if(all, [](const Module* module) { return !module->present(); });
  return all;
}

std::vector<Parameter*> Encoder::parameters() {
  std::vector<Parameter*> all{&words_.parameter()};
  for (Module* module : modules(architecture_.layers, /*with_output=*/true)) {
    all.push_back(&module->weight);
    if (!module->bias.name.empty()) all.push_back(&module->bias);
  }
  return all;
}

void Encoder::freeze_below(int layers) {
  TORCH_CHECK(layers <= architecture_.layers);
  for (Module* module : modules(layers, /*with_output=*/false))
    module->weight.trained = module->bias.trained = false;
}

void Encoder::decay_rates(double factor) {
  for (int below = 0; below < architecture_.layers; ++below) {
    words_.parameter().rate_factor *= factor;
    for (Module* module : modules(below, /*with_output=*/false))
      module->bias.rate_factor = module->weight.rate_factor *= factor;
  }
}

void Encoder::prepare(Precision precision, double dropout) {
  dropout_ = dropout;
  row_type_ = row_type(precision);
  for (Parameter* parameter : parameters()) make_working(*parameter);
  if (!compute_.kernels->rounds_vectors) return;
  for (Module* module : dense_modules()) make_working(module->bias, row_type_);
  if (architecture_.pre_norm) return;  // its norms work in fp32
  for (Layer& layer : layers_) {
    for (Module* norm : {&layer.attention_norm, &layer.feed_forward_norm}) {
      make_working(norm->weight, row_type_);
      make_working(norm->bias, row_type_);
    }
  }
}

void Encoder::prepare_training(double dropout) {
  prepare(compute_.training, dropout);
  for (Module* module : dense_modules()) {
    module->packed.reset();
    make_working(module->weight, row_type_);
  }
}

void Encoder::prepare_prediction(Precision precision, Matrices matrices) {
  prepare(precision, /*dropout=*/0);
  for (Module* module : dense_modules()) {
    module->packed = compute_.kernels->pack(module->weight.value, precision);
    if (matrices == Matrices::free) module->weight.value = module->weight.working = Tensor();
  }
}

TensorMap Encoder::weights() {
  TensorMap weights{{architecture_.names.words + ".weight", words_.table()}};
  for (const Parameter* parameter : parameters()) {
    if (parameter == &words_.parameter()) continue;
    const std::vector<std::string> names = stored_names(parameter->name);
    const std::vector<Tensor> parts = parameter->value.chunk(std::ssize(names));
    for (std::size_t i = 0; i < names.size(); ++i) weights[names[i]] = parts[i];
  }
  return weights;
}

}  // namespace kdlab
