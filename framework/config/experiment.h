#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/config/models.h"

namespace kdlab {

/// What a config file asks for: one config, to be run once per seed.
struct Experiment {
  std::filesystem::path file;
  Config config;                    // its seed is the first of `seeds`
  std::vector<std::int64_t> seeds;  // at least one, none twice
};

/// Reads a TOML file, or the bundled experiment of that name, with all it extends and then the `overrides`,
/// each KEY=VALUE as after --set. Throws InputError, naming file and line, on any fault.
/// The [sweep] and [slurm] tables are left to load_table() in tables.h.
Experiment load_experiment(const std::filesystem::path& config,
                           const std::vector<std::string>& overrides = {});

/// The config with more overrides, checked likewise. A VALUE is TOML, but a string needs no quotes.
/// Messages name `origin` as the location of the fault.
Config with_overrides(Config config, const std::vector<std::string>& overrides,
                      const std::string& origin = "--set");

/// One key of a resolved config, such as {"entities.learning_rate", "5e-05"}. Strings are not quoted.
struct Setting {
  std::string key;
  std::string value;
  bool operator==(const Setting&) const = default;
};

/// Every key, in the order of the documentation.
std::vector<Setting> settings_of(const Config& config);

/// Every key as a TOML file that stands alone. With `commented`, each has its help above it.
std::string to_toml(const Config& config, bool commented = false);
/// The same, with `seeds` in place of `seed` if there are several.
std::string to_toml(const Experiment& experiment, bool commented = false);

/// Reads back what to_toml() wrote.
Config from_toml(const std::string& text, const std::filesystem::path& file);

}  // namespace kdlab
