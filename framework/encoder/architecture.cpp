#include "framework/encoder/architecture.h"

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/config/encoder_options.h"

namespace kdlab {
namespace {

/// A config.json over its family's defaults, read by BERT's keys.
class EncoderSettings {
 public:
  EncoderSettings(const nlohmann::json& config, const EncoderFamily& family)
      : values_(default_config(family)), spellings_(family.spellings) {
    values_.merge_patch(config);
  }

  template <class Number = int>
  Number at_least(Number least, std::string key) const {
    if (spellings_.contains(key)) key = spellings_.at(key);
    const nlohmann::json& value = at(key);
    if (!value.is_number() || value < least || value > 1e9) {
      throw InputError(
          std::format("{} is {}, but must be a number from {} to 1e9", key, value.dump(), least));
    }
    return value;
  }

  /// A key may lead through objects and lists: "layer_types/0".
  bool has(const std::string& key) const { return values_.contains(nlohmann::json::json_pointer("/" + key)); }
  const nlohmann::json& at(const std::string& key) const {
    if (!has(key)) throw InputError(std::format("{} is missing", key));
    return values_.at(nlohmann::json::json_pointer("/" + key));
  }

 private:
  nlohmann::json values_;
  std::map<std::string, std::string> spellings_;
};

/// Transformers 5 lists each layer's type and each type's theta. Before it, there was a period and two keys.
RotaryLayer rotary_layer(const EncoderSettings& settings, int index) {
  std::string type = index % settings.at_least(1, "global_attn_every_n_layers") == 0 ? "full_attention"
                                                                                     : "sliding_attention";
  if (settings.has("layer_types")) type = settings.at(std::format("layer_types/{}", index));
  const bool sliding = type == "sliding_attention";
  if (!sliding && type != "full_attention") {
    throw InputError(std::format("layer_types has '{}', which kdlab lacks", type));
  }
  std::string theta = std::format("rope_parameters/{}/rope_theta", type);
  if (!settings.has(theta)) theta = sliding ? "local_rope_theta" : "global_rope_theta";
  return {.base = settings.at_least(1.0, theta),
          .window = sliding ? settings.at_least(2, "local_attention") / 2 : 0};
}

Architecture parse_architecture(const nlohmann::json& config) {
  Architecture a{encoder_family(config)};
  const EncoderSettings settings(config, a);
  a.vocabulary = settings.at_least(1, "vocab_size");
  a.width = settings.at_least(1, "hidden_size");
  a.embedding_width = a.names.embedding_projection.empty() ? a.width : settings.at_least(1, "embedding_size");
  a.layers = settings.at_least(1, "num_hidden_layers");
  a.heads = settings.at_least(1, "num_attention_heads");
  a.inner_width = settings.at_least(1, "intermediate_size");
  a.epsilon = settings.at_least(0.0, "layer_norm_eps");
  if (a.width % a.heads != 0) throw InputError("num_attention_heads must divide hidden_size");
  if (!a.names.token_types.empty()) a.token_types = settings.at_least(1, "type_vocab_size");

  if (a.position_kind == PositionKind::after_padding)
    a.first_position = settings.at_least(0, "pad_token_id") + 1;
  a.positions = settings.at_least(a.first_position + 16, "max_position_embeddings");
  if (a.position_kind == PositionKind::relative) {
    a.buckets = settings.at_least(4, "position_buckets");
    const bool given = settings.at_least(-1, "max_relative_positions") > 0;
    a.farthest_distance =
        settings.at_least(a.buckets / 2 + 2, given ? "max_relative_positions" : "max_position_embeddings") -
        1;
  }
  if (a.position_kind == PositionKind::rotary) {
    if (a.width / a.heads % 2 != 0) throw InputError("rotary positions need heads of an even size");
    for (int i = 0; i < a.layers; ++i) a.rotary_layers.push_back(rotary_layer(settings, i));
  }
  return a;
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

}  // namespace kdlab
