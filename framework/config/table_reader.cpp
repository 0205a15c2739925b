#include "framework/config/table_reader.h"

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"

namespace kdlab {

void refuse(const toml::node& node, const std::string& fault) {
  throw InputError(place_of(node) + ": " + fault);
}

const toml::node* TableReader::find(const std::string& key) {
  known_.push_back(key);
  return table_.get(key);
}

void TableReader::require(bool holds, const std::string& key, const std::string& expected) const {
  const toml::node& node = *table_.get(key);
  if (!holds) refuse(node, std::format("{}.{} must be {}, not {}", name_, key, expected, toml_text(node)));
}

void TableReader::read(const std::string& key, bool& value) {
  const toml::node* node = find(key);
  if (!node) return;
  require(node->is_boolean(), key, "true or false");
  value = node->value_or(false);
}

void TableReader::read(const std::string& key, int& value, int least, int most) {
  const toml::node* node = find(key);
  if (!node) return;
  const std::optional<std::int64_t> number = node->value_exact<std::int64_t>();
  require(number && *number >= least && *number <= most, key,
          std::format("a whole number from {} to {}", least, most));
  value = *number;
}

void TableReader::read(const std::string& key, double& value, double least, double most) {
  const toml::node* node = find(key);
  if (!node) return;
  const std::optional<double> number = node->value<double>();
  require(number && *number >= least && *number <= most, key,
          std::format("a number from {} to {}", least, most));
  value = *number;
}

void TableReader::read(const std::string& key, std::string& value, const std::vector<std::string>& choices) {
  const toml::node* node = find(key);
  if (!node) return;
  std::string listed;
  for (const std::string& choice : choices)
    listed += std::format("{} \"{}\"", listed.empty() ? "one of" : ",", choice);
  value = node->value_or(std::string());
  require(node->is_string() && (choices.empty() || std::ranges::count(choices, value) > 0), key,
          choices.empty() ? "a string" : listed);
}

void TableReader::read(const std::string& key, std::vector<std::string>& values) {
  const toml::node* node = find(key);
  if (!node) return;
  const toml::array* array = node->as_array();
  require(array && (array->empty() || array->is_homogeneous(toml::node_type::string)), key,
          "a list of strings");
  values.clear();
  for (const toml::node& element : *array) values.push_back(element.value_or(std::string()));
}

void TableReader::refuse_leftovers() const {
  for (const auto& [key, node] : table_) {
    const std::string word(key.str());
    if (std::ranges::count(known_, word) > 0) continue;
    refuse(node,
           std::format("unknown key {0}.{1}; the nearest is {0}.{2}", name_, word, nearest(word, known_)));
  }
}

}  // namespace kdlab
