#pragma once

// For the code that reads a table of its own from a config file: [sweep] and [slurm].

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kdlab {

/// The table `name` after `extends` and those `overrides` that start with "<name>."; empty if there is none.
/// A later file replaces the table's keys one by one, and those of its [name.subtables] likewise.
toml::table load_table(const std::filesystem::path& config, const std::string& name,
                       const std::vector<std::string>& overrides = {});

/// Where a value was written, to start a message with: "file:line", or "--set".
std::string location_of(const toml::node& node);

/// A value as TOML text, fit to follow "KEY=" in an override.
std::string toml_text(const toml::node& node);

/// The candidate that `word` is most likely a misspelling of.
std::string nearest(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace kdlab
