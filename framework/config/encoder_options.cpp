#include "framework/config/encoder_options.h"

#include <format>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

/// DeBERTa's two kinds of position scores are written in either order, as one string or as a list.
bool names_both_position_scores(const nlohmann::json& value) {
  const std::string text = value.dump();
  return text.find("p2c") != std::string::npos && text.find("c2p") != std::string::npos;
}

void check_required_options(const EncoderFamily& family, const nlohmann::json& config) {
  const nlohmann::json defaults = default_config(family);
  for (const auto& [key, text] : family.required) {
    const nlohmann::json wanted = nlohmann::json::parse(text);
    const nlohmann::json::json_pointer pointer("/" + key);
    const nlohmann::json found = config.contains(pointer) ? config.at(pointer) : defaults.value(key, wanted);
    if (key == "pos_att_type" ? names_both_position_scores(found) : found == wanted) continue;
    throw InputError(std::format("{} is {}, and kdlab runs {} only with {}", key, found.dump(),
                                 family.model_type, wanted.dump()));
  }
}

}  // namespace

nlohmann::json default_config(const EncoderFamily& family) {
  nlohmann::json config = nlohmann::json::object();
  for (const auto& [key, text] : family.defaults) config[key] = nlohmann::json::parse(text);
  return config;
}

const EncoderFamily& encoder_family(const nlohmann::json& config) {
  const auto type = config.find("model_type");
  if (type == config.end() || !type->is_string()) throw InputError("model_type is missing, or not a string");
  std::string known;
  for (const EncoderFamily& family : encoder_families()) {
    if (family.model_type == type->get<std::string>()) {
      check_required_options(family, config);
      return family;
    }
    known += (known.empty() ? "" : ", ") + family.model_type;
  }
  throw InputError(
      std::format("the architecture '{}' is not supported; these are: {}", type->get<std::string>(), known));
}

const EncoderFamily& pretrained_family(const nlohmann::json& config) {
  const EncoderFamily& family = encoder_family(config);
  for (const char* key : {"is_decoder", "add_cross_attention"}) {
    if (config.contains(key) && config.at(key) == true) {
      throw InputError(std::format("{} is true, and kdlab trains only encoders", key));
    }
  }
  return family;
}

}  // namespace kdlab
