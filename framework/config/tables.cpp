#include "framework/config/tables.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <sstream>

#include "datasets/io/input_error.h"
#include "framework/config/layers.h"

namespace kdlab {
namespace {

/// Nodes are moved, since a copy forgets where it was written.
void merge_into(toml::table& base, toml::table& later) {
  for (auto&& [key, node] : later) {
    toml::table* old = base[key].as_table();
    if (old && node.is_table() && !node.as_table()->is_inline()) {
      merge_into(*old, *node.as_table());
    } else {
      node.visit([&](auto& value) { base.insert_or_assign(key, std::move(value)); });
    }
  }
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

toml::table load_table(const std::filesystem::path& config, const std::string& name,
                       const std::vector<std::string>& overrides) {
  std::vector<Layer> layers = file_layers(config);
  for (const std::string& assignment : overrides) layers.push_back(override_layer(assignment, "--set"));
  toml::table merged;
  for (Layer& layer : layers) {
    toml::node* node = layer.table.get(name);
    if (!node) continue;
    if (!node->is_table())
      throw InputError(std::format("{0}: {1} must be a table, [{1}]", location_of(*node), name));
    merge_into(merged, *node->as_table());
  }
  return merged;
}

std::string toml_text(const toml::node& node) {
  if (const auto* number = node.as_floating_point()) {
    const std::string shortest = std::format("{}", number->get());
    return shortest.find_first_of(".en") == std::string::npos ? shortest + ".0" : shortest;
  }
  std::ostringstream out;
  out << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string nearest(const std::string& word, const std::vector<std::string>& candidates) {
  // The last part counts twice, so that a key under the wrong table finds its namesake.
  const auto distance = [&](const std::string& candidate) {
    const size_t last = edit_distance(last_part(word), last_part(candidate));
    return std::pair(last != 0, last + edit_distance(word, candidate));
  };
  return candidates.empty() ? "" : *std::ranges::min_element(candidates, {}, distance);
}

}  // namespace kdlab
