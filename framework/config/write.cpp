// Configs as text.

#include <cmath>
#include <format>

#include "framework/config/experiment.h"
#include "framework/config/keys.h"
#include "framework/config/signature.h"
#include "framework/config/tables.h"

namespace kdlab {
namespace {

std::string toml_value_of(const Key& key) {
  return is_text(key) ? toml_text(toml::value(value_of(key))) : value_of(key);
}

std::string signature_of(const std::vector<Key>& keys) {
  std::string text;
  for (const Key& key : keys) {
    if (key.bears_on_results) text += key.name + '=' + toml_value_of(key) + '\n';
  }
  return text;
}

}  // namespace

bool is_text(const Key& key) {
  return std::visit([]<class T>(T*) { return !std::is_arithmetic_v<T>; }, key.member);
}

std::string value_of(const Key& key) {
  const auto text = [&]<class T>(T* value) -> std::string {
    if constexpr (std::is_enum_v<T>) {
      return key.rule.choices.at(static_cast<size_t>(*value));
    } else {
      return std::format("{}", *value);
    }
  };
  return std::visit(text, key.member);
}

std::string accepted_by(const Key& key) {
  const Rule& rule = key.rule;
  std::string text;
  for (const std::string& choice : rule.choices) {
    if (!text.empty()) text += &choice == &rule.choices.back() ? " or " : ", ";
    text += '"' + choice + '"';
  }
  if (is_text(key)) return text.empty() ? "a string that is not empty" : text;
  if (std::holds_alternative<bool*>(key.member)) return "true or false";
  text = std::holds_alternative<double*>(key.member) ? "a number" : "a whole number";
  if (std::isfinite(rule.low))
    text += std::format(", {} {}", rule.low_included ? "at least" : "above", rule.low);
  if (std::isfinite(rule.high)) {
    text += std::format(" and {} {}", rule.high_included ? "at most" : "below", rule.high);
  }
  return text;
}

std::vector<Setting> settings_of(const Config& config) {
  Config copy = config;
  std::vector<Setting> settings;
  for (const Key& key : keys_of(copy)) settings.push_back({key.name, value_of(key)});
  return settings;
}

std::string to_toml(const Config& config, bool commented) {
  Config copy = config;
  std::string text;
  std::string open_table;
  for (const Key& key : keys_of(copy)) {
    const size_t leaf = key.name.find('.') + 1;  // 0 without a dot
    if (const std::string table = key.name.substr(0, leaf); table != open_table) {
      text += "\n[" + table.substr(0, leaf - 1) + "]\n";
      open_table = table;
    }
    if (key.member == decltype(key.member)(&copy.name) && copy.name.empty()) continue;
    if (commented)
      text += "# " + key.help + (key.rule.choices.empty() ? "" : ": " + accepted_by(key)) + ".\n";
    text += key.name.substr(leaf) + " = " + toml_value_of(key) + '\n';
  }
  return text;
}

std::string training_signature(const TrainingConfig& training) {
  TrainingConfig copy = training;
  return signature_of(keys_of(copy));
}

std::string config_signature(const Config& config) {
  Config copy = config;
  return signature_of(keys_of(copy));
}

std::string to_toml(const Experiment& experiment, bool commented) {
  std::string text = to_toml(experiment.config, commented);
  if (experiment.seeds.size() < 2) return text;
  std::string seeds;
  for (const std::int64_t seed : experiment.seeds)
    seeds += std::format("{}{}", seeds.empty() ? "" : ", ", seed);
  const std::string line = std::format("\nseed = {}\n", experiment.config.seed);
  return text.replace(text.find(line), line.size(), "\nseeds = [" + seeds + "]\n");
}

}  // namespace kdlab
