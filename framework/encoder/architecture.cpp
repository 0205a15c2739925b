#include "framework/encoder/architecture.h"

#include <ATen/ATen.h>

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

std::map<std::string, std::vector<int64_t>> tensor_shapes(const Architecture& a) {
  std::map<std::string, std::vector<int64_t>> shapes{
      {"embeddings.word_embeddings.weight", {a.vocabulary, a.width}},
      {"embeddings.position_embeddings.weight", {a.positions, a.width}},
      {"embeddings.token_type_embeddings.weight", {a.token_types, a.width}}};
  const auto add = [&](const std::string& name, const std::vector<int64_t>& weight) {
    shapes[name + ".weight"] = weight;
    shapes[name + ".bias"] = {weight[0]};
  };
  add("embeddings.LayerNorm", {a.width});
  for (int i = 0; i < a.layers; ++i) {
    const std::string layer = std::format("encoder.layer.{}.", i);
    for (const char* name : {"self.query", "self.key", "self.value", "output.dense"}) {
      add(layer + "attention." + name, {a.width, a.width});
    }
    add(layer + "attention.output.LayerNorm", {a.width});
    add(layer + "intermediate.dense", {a.inner_width, a.width});
    add(layer + "output.dense", {a.width, a.inner_width});
    add(layer + "output.LayerNorm", {a.width});
  }
  return shapes;
}

Architecture parse_architecture(const nlohmann::json& config) {
  const auto require = [&](const char* key, const std::string& wanted) {
    const std::string found = config.value(key, wanted);
    if (found != wanted)
      throw InputError(std::format("{} is '{}', and kdlab runs only '{}'", key, found, wanted));
  };
  const auto size = [&](const char* key) {
    const int value = config.at(key);
    if (value < 1) throw InputError(std::format("{} must be positive", key));
    return value;
  };
  const std::string type = config.at("model_type");
  const bool bert = type == "bert";
  if (!bert && type != "xlm-roberta") {
    throw InputError(
        std::format("the architecture '{}' is not supported; 'xlm-roberta' and 'bert' are", type));
  }
  require("hidden_act", "gelu");
  require("position_embedding_type", "absolute");
  Architecture architecture{
      .prefix = bert ? "bert." : "roberta.",
      .tagger_class = bert ? "BertForTokenClassification" : "XLMRobertaForTokenClassification",
      .vocabulary = size("vocab_size"),
      .width = size("hidden_size"),
      .layers = size("num_hidden_layers"),
      .heads = size("num_attention_heads"),
      .inner_width = size("intermediate_size"),
      .positions = size("max_position_embeddings"),
      .first_position = bert ? 0 : config.value("pad_token_id", 1) + 1,
      .token_types = config.value("type_vocab_size", 2),
      .epsilon = config.value("layer_norm_eps", 1e-12)};
  if (architecture.width % architecture.heads != 0)
    throw InputError("num_attention_heads must divide hidden_size");
  if (architecture.longest() < 16) throw InputError("max_position_embeddings must leave room for 16 pieces");
  return architecture;
}

}  // namespace

Architecture read_architecture(const std::filesystem::path& folder) {
  const auto path = folder / "config.json";
  const std::string text = read_file(path);
  try {
    return parse_architecture(nlohmann::json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

TensorMap read_weights(const std::filesystem::path& folder, const Architecture& architecture) {
  const auto path = folder / "model.safetensors";
  TensorMap weights;
  for (const auto& [stored_name, tensor] : read_safetensors(path)) {
    std::string name =
        stored_name.substr(stored_name.starts_with(architecture.prefix) ? architecture.prefix.size() : 0);
    if (name.ends_with("LayerNorm.gamma")) name.replace(name.rfind('.'), name.size(), ".weight");
    if (name.ends_with("LayerNorm.beta")) name.replace(name.rfind('.'), name.size(), ".bias");
    weights[name] = tensor.to(at::kFloat);
  }
  for (const auto& [name, shape] : tensor_shapes(architecture)) {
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
  for (const auto& [name, shape] : tensor_shapes(architecture)) {
    weights[name] =
        shape.size() == 2 ? at::randn(shape) * 0.02 : at::full(shape, name.ends_with(".bias") ? 0.0 : 1.0);
  }
  return weights;
}

}  // namespace kdlab
