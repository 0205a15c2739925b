// Configs as text.

#include <format>

#include "framework/config/experiment.h"
#include "framework/config/keys.h"

namespace kdlab {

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
