#pragma once

// A config is a stack of TOML tables, in which the later ones win: the files, then the overrides.

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kdlab {

struct Layer {
  toml::table table;
  std::filesystem::path file;  // its relative paths start beside it; empty for an override
};

Layer parse_layer(const std::string& text, const std::filesystem::path& file);

/// A config file, or the bundled experiment of that name, after all that it extends.
std::vector<Layer> file_layers(const std::filesystem::path& config);

/// KEY=VALUE. A VALUE that is no TOML value is a string, and so is any if `as_text`.
Layer override_layer(const std::string& assignment, const std::string& origin, bool as_text = false);

/// A path as the layer means it, made absolute, with a leading "~/" expanded.
std::filesystem::path path_in(const Layer& layer, const std::string& path);

}  // namespace kdlab
