#include "framework/sweep/read_space.h"

#include <algorithm>
#include <format>

#include "framework/config/experiment.h"
#include "framework/config/keys.h"

namespace kdlab {
namespace {

class SpaceReader {
 public:
  SpaceReader(Config base, bool grid) : base_(std::move(base)), keys_(keys_of(base_)), grid_(grid) {}

  /// Takes "entities.epochs" in quotes and, as nested tables, without.
  void add(const toml::table& table, const std::string& prefix, Space& space) const {
    for (const auto& [part, node] : table) {
      const std::string name = prefix + std::string(part.str());
      const auto key = std::ranges::find(keys_, name, &Key::name);
      if (key != keys_.end()) {
        if (std::ranges::count(space, name, &SweepParameter::key) > 0) refuse(node, name + " is swept twice");
        space.push_back(parameter(*key, node));
      } else if (node.is_table() &&
                 std::ranges::any_of(keys_, [&](auto& k) { return k.name.starts_with(name + '.'); })) {
        add(*node.as_table(), name + '.', space);
      } else {
        refuse_unknown_key(node, name, names_of(keys_));
      }
    }
  }

 private:
  SweepParameter parameter(const Key& key, const toml::node& node) const {
    if (key.name == "seed")
      refuse(node, "seed cannot be swept; `seeds = [1, 2]` at the top runs every trial twice");
    if (key.name == "train_on_develop") refuse(node, "a sweep chooses on develop, and so cannot train on it");
    if (key.name == "name") refuse(node, "name cannot be swept");
    if (node.is_table()) return range(key, *node.as_table());
    const toml::array* list = node.as_array();
    if (!list || list->empty()) {
      refuse(node, key.name + " must be a list of choices, or a range such as { low = 1, high = 5 }");
    }
    SweepParameter parameter{key.name};
    for (const toml::node& choice : *list) {
      const std::string text = checked_value(key, choice);
      if (std::ranges::count(parameter.choices, text) > 0)
        refuse(choice, key.name + " repeats the choice " + text);
      parameter.choices.push_back(text);
    }
    return parameter;
  }

  SweepParameter range(const Key& key, const toml::table& table) const {
    if (!is_number(key)) {
      refuse(table, key.name + " is no number, and so needs a list of choices");
    }
    SweepParameter parameter{.key = key.name, .integer = !std::holds_alternative<double*>(key.member)};
    int points = 0;
    read_keys(table, key.name, {{"log", &parameter.log}, {"points", &points, between(2, 1000)}},
              {"low", "high"});
    const toml::node* low = table.get("low");
    const toml::node* high = table.get("high");
    if (!low || !high) refuse(table, "the range of " + key.name + " needs both low and high");
    parameter.low = std::strtod(checked_value(key, *low).c_str(), nullptr);
    parameter.high = std::strtod(checked_value(key, *high).c_str(), nullptr);
    if (parameter.low >= parameter.high) refuse(table, key.name + ".low must be below high");
    if (parameter.log && parameter.low <= 0) refuse(table, key.name + ".low must be above 0 in a log range");
    if (points > 0) parameter.choices = evenly_spaced(parameter, points);
    if (grid_ && points == 0 && !parameter.integer) {
      refuse(table, "a grid needs `points`, the number of values to take, in the range of " + key.name);
    }
    return parameter;
  }

  /// The value as the config holds it, so that 1 and 1.0 are alike.
  std::string checked_value(const Key& key, const toml::node& node) const {
    std::string text = toml_text(node);
    if ((key.name == "data.corpus" || key.name == "encoder.model") && node.is_string() &&
        node.source().path) {
      const auto beside = std::filesystem::path(*node.source().path).parent_path() / node.as_string()->get();
      if (node.as_string()->get() != "sample" && exists(beside))
        text = toml_text(toml::value(absolute(beside).string()));
    }
    Config config = with_overrides(base_, {key.name + '=' + text}, location_of(node));
    const std::string value = value_of(keys_of(config)[&key - keys_.data()]);
    return is_text(key) ? toml_text(toml::value(value)) : value;
  }

  Config base_;
  std::vector<Key> keys_;
  bool grid_;
};

}  // namespace

Space read_space(const toml::table& parameters, const Config& base, bool grid) {
  Space space;
  SpaceReader(base, grid).add(parameters, "", space);
  std::ranges::sort(space, {}, &SweepParameter::key);
  for (const SweepParameter& parameter : space) {
    const std::string table = parameter.key.substr(0, parameter.key.find('.'));
    if (parameter.key == table + ".steps" &&
        std::ranges::count(space, table + ".epochs", &SweepParameter::key) > 0) {
      refuse(parameters, std::format("sweep either {0}.steps or {0}.epochs", table));
    }
  }
  return space;
}

}  // namespace kdlab
