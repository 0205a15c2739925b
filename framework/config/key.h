#pragma once

// How a key of a config file is declared, read and checked: in an experiment, [sweep] and [slurm] alike.

#include <toml++/toml.h>

#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "datasets/sentences.h"
#include "datasets/words.h"

namespace kdlab {

/// The values that a key accepts, beyond its type.
struct Rule {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_included = true;
  bool high_included = true;
  std::vector<std::string> choices;  // for an enum, in the order of its members
  bool may_be_empty = false;         // for a string
};

inline Rule at_least(double low) { return {.low = low}; }
inline Rule between(double low, double high) { return {.low = low, .high = high}; }
inline Rule one_of(std::vector<std::string> choices) { return {.choices = std::move(choices)}; }

/// When a key's value is part of the ids of runs and labellers.
enum class InId {
  unless_default,  // so that adding a key orphans no stored run
  always,          // the keys that ids have held from the start
  never,           // it bears on no result, or a hash of what it names stands for it
};

/// A key, bound to the member that holds its value. The member's initialiser is its default.
struct Key {
  std::string name;  // such as "entities.steps"
  std::variant<bool*, int*, std::int64_t*, double*, std::string*, WordSplit*, SentenceSplit*, Labels*,
               std::vector<std::string>*>
      member;
  Rule rule;
  std::string help;
  InId in_id = InId::unless_default;
};

using Keys = std::vector<Key>;

/// Throws InputError with the location at which the node was written.
[[noreturn]] void refuse(const toml::node& node, const std::string& fault);

/// Sets the key's member. Throws InputError if the value has the wrong type or breaks the rule.
void assign(const Key& key, const toml::node& node);

/// Throws InputError that names the nearest of the known keys.
[[noreturn]] void refuse_unknown_key(const toml::node& node, const std::string& name,
                                     const std::vector<std::string>& known);

/// Assigns each entry of the table `name` to the key that it names, and refuses any other but for `others`,
/// which the caller reads.
void read_keys(const toml::table& table, const std::string& name, Keys keys,
               const std::vector<std::string>& others = {});

std::vector<std::string> names_of(const Keys& keys);

/// Whether its value is written as a TOML string, or as a number.
bool is_text(const Key& key);
bool is_number(const Key& key);

/// Its value as TOML, and the same but a string without quotes.
std::string toml_value_of(const Key& key);
std::string value_of(const Key& key);

/// What it accepts, such as "a whole number, at least 1".
std::string accepted_by(const Key& key);

}  // namespace kdlab
