#include "framework/config/layers.h"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <optional>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/config/tables.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_config_bytes = 32 << 10;

/// Starts the source path of an override's nodes, which have no line to name.
constexpr char override_mark = '\0';

std::string bundled_names() {
  std::vector<std::string> names;
  std::error_code none_bundled;
  for (const auto& entry : fs::directory_iterator(bundled("experiments"), none_bundled)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

/// `named_in` is passed over, so that a user's paper.toml can extend the bundled one.
fs::path find_config(const fs::path& name, const fs::path& named_in, const std::string& location) {
  std::vector<fs::path> candidates = {named_in.parent_path() / name};
  if (!name.has_parent_path()) candidates.push_back(bundled("experiments") / name);
  for (const fs::path& candidate : candidates) {
    for (const fs::path& file : {candidate, fs::path(candidate) += ".toml"}) {
      std::error_code missing;
      if (fs::exists(file, missing) && !fs::is_directory(file) && !fs::equivalent(file, named_in, missing)) {
        return file;
      }
    }
  }
  throw InputError(std::format("{}there is no config file {}; the bundled experiments are {}", location,
                               candidates.front().string(), bundled_names()));
}

std::string read_config_file(const fs::path& file) {
  if (fs::is_regular_file(file) && fs::file_size(file) > max_config_bytes) {
    throw InputError(
        std::format("{}: a config file may have at most {} bytes", file.string(), max_config_bytes));
  }
  return read_file(file);
}

/// The table of one line KEY = VALUE, unless it is none or its value is a date or a time, which no key takes.
std::optional<toml::table> parse_assignment(const std::string& line, const std::string& origin,
                                            bool as_text) {
  try {
    toml::table table = toml::parse(line, override_mark + origin);
    const toml::node* node = &table;
    while (node->is_table() && !node->as_table()->is_inline()) {
      if (node->as_table()->size() != 1) return std::nullopt;
      node = &node->as_table()->begin()->second;
    }
    if (node->is_date() || node->is_time() || node->is_date_time()) return std::nullopt;
    if (as_text && !node->is_string()) return std::nullopt;
    return table;
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace

std::string location_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  if (!source.path) return "config";
  if (source.path->starts_with(override_mark)) return source.path->substr(1);
  return std::format("{}:{}", *source.path, source.begin.line);
}

Layer parse_layer(const std::string& text, const fs::path& file) {
  try {
    return {toml::parse(text, file.string()), file};
  } catch (const toml::parse_error& error) {
    throw InputError(std::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
}

std::vector<Layer> file_layers(const fs::path& config) {
  std::vector<Layer> layers;
  for (fs::path file = find_config(config, "", "");;) {
    layers.push_back(parse_layer(read_config_file(file), file));
    if (layers.back().table.empty())
      throw InputError(file.string() + " sets no key; `kdlab init` writes a config to start from");
    const toml::node* parent = layers.back().table.get("extends");
    if (!parent) break;
    const std::string location = location_of(*parent) + ": ";
    if (!parent->is_string())
      throw InputError(location + "extends must be a string: the name of one config file");
    file = find_config(parent->as_string()->get(), file, location);
    if (std::ranges::any_of(layers, [&](const Layer& layer) { return fs::equivalent(layer.file, file); })) {
      throw InputError(location + "the files extend each other in a circle");
    }
    layers.back().table.erase("extends");
  }
  std::ranges::reverse(layers);
  return layers;
}

Layer override_layer(const std::string& assignment, const std::string& origin, bool as_text) {
  if (const size_t equals = assignment.find('='); equals != std::string::npos) {
    const std::string quoted = toml_text(toml::value(assignment.substr(equals + 1)));
    for (const std::string& line : {assignment, assignment.substr(0, equals + 1) + quoted}) {
      if (auto table = parse_assignment(line, origin, as_text)) return {std::move(*table), ""};
    }
  }
  throw InputError(std::format("{}: expected KEY=VALUE in UTF-8, such as entities.epochs=5, not '{}'", origin,
                               assignment));
}

fs::path path_in(const Layer& layer, const std::string& path) {
  const char* home = std::getenv("HOME");
  const fs::path joined =
      home && path.starts_with("~/") ? home / fs::path(path.substr(2)) : layer.file.parent_path() / path;
  return fs::weakly_canonical(fs::absolute(joined));
}

}  // namespace kdlab
