#pragma once

#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "framework/config/config.h"

namespace kdlab {

/// The values that a key accepts, beyond its type.
struct Rule {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_included = true;
  bool high_included = true;
  std::vector<std::string> choices;  // for an enum, in the order of its members
};

/// A key of the config file, bound to the member that holds its value. The member's initialiser is its
/// default.
struct Key {
  std::string name;  // such as "entities.steps"
  std::variant<bool*, int*, std::int64_t*, double*, std::string*, WordSplit*, SentenceSplit*> member;
  Rule rule;
  std::string help;
  bool bears_on_results = true;  // beyond what the seed and the hashes of the data and the encoder say
};

/// Every key, those of one table together. The results point into the argument.
std::vector<Key> keys_of(Config& config);
std::vector<Key> keys_of(TrainingConfig& training);

/// Whether its value is written as a TOML string.
bool is_text(const Key& key);

/// Its value, a string without quotes.
std::string value_of(const Key& key);

/// What it accepts, such as "a whole number, at least 1".
std::string accepted_by(const Key& key);

}  // namespace kdlab
