#include "framework/config/key.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "datasets/io/input_error.h"
#include "framework/config/tables.h"

namespace kdlab {
namespace {

template <class T>
constexpr bool is_list = std::is_same_v<T, Labels> || std::is_same_v<T, std::vector<std::string>>;

bool in_range(double value, const Rule& rule) {
  return std::isfinite(value) && (rule.low_included ? value >= rule.low : value > rule.low) &&
         (rule.high_included ? value <= rule.high : value < rule.high);
}

/// Returns false if the value has the wrong type or breaks the rule.
template <class T>
bool assign_member(T& member, const toml::node& node, const Rule& rule) {
  if constexpr (std::is_same_v<T, bool>) {
    member = node.value_or(false);
    return node.is_boolean();
  } else if constexpr (std::is_integral_v<T>) {
    const auto* value = node.as_integer();
    if (!value || !std::in_range<T>(value->get())) return false;
    member = value->get();
    return in_range(member, rule);
  } else if constexpr (std::is_floating_point_v<T>) {
    member = node.value_or(std::nan(""));
    return in_range(member, rule);
  } else if constexpr (is_list<T>) {
    const toml::array* list = node.as_array();
    if (!list || !(list->empty() || list->is_homogeneous(toml::node_type::string))) return false;
    member.clear();
    for (const toml::node& element : *list) member.insert(member.end(), element.value_or(std::string()));
    return true;
  } else {
    const std::string text = node.value_or(std::string());
    const auto choice = std::ranges::find(rule.choices, text);
    if constexpr (std::is_enum_v<T>) {
      member = static_cast<T>(choice - rule.choices.begin());
    } else {
      member = text;
    }
    if (text.empty()) return node.is_string() && rule.may_be_empty;
    return rule.choices.empty() || choice != rule.choices.end();
  }
}

}  // namespace

void refuse(const toml::node& node, const std::string& fault) {
  throw InputError(location_of(node) + ": " + fault);
}

void assign(const Key& key, const toml::node& node) {
  if (std::visit([&](auto* member) { return assign_member(*member, node, key.rule); }, key.member)) return;
  refuse(node, std::format("{} must be {}, not {}", key.name, accepted_by(key),
                           node.is_table() ? "a table" : toml_text(node)));
}

void refuse_unknown_key(const toml::node& node, const std::string& name,
                        const std::vector<std::string>& known) {
  refuse(node, std::format("unknown key {}; the nearest is {}", name, nearest(name, known)));
}

void read_keys(const toml::table& table, const std::string& name, Keys keys,
               const std::vector<std::string>& others) {
  const std::string prefix = name + '.';
  for (Key& key : keys) key.name.insert(0, prefix);
  std::vector<std::string> known = names_of(keys);
  for (const std::string& other : others) known.push_back(prefix + other);
  for (const auto& [part, node] : table) {
    const std::string full = prefix + std::string(part.str());
    if (std::ranges::count(known, full) == 0) refuse_unknown_key(node, full, known);
    if (const auto key = std::ranges::find(keys, full, &Key::name); key != keys.end()) assign(*key, node);
  }
}

std::vector<std::string> names_of(const Keys& keys) {
  std::vector<std::string> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  return names;
}

bool is_text(const Key& key) {
  return std::visit([]<class T>(T*) { return !std::is_arithmetic_v<T> && !is_list<T>; }, key.member);
}

bool is_number(const Key& key) {
  return std::visit([]<class T>(T*) { return std::is_arithmetic_v<T> && !std::is_same_v<T, bool>; },
                    key.member);
}

std::string value_of(const Key& key) {
  const auto text = [&]<class T>(T* value) -> std::string {
    if constexpr (std::is_enum_v<T>) {
      return key.rule.choices.at(static_cast<size_t>(*value));
    } else if constexpr (is_list<T>) {
      std::string list;
      for (const std::string& element : *value)
        list += (list.empty() ? "" : ", ") + toml_text(toml::value(element));
      return '[' + list + ']';
    } else {
      return std::format("{}", *value);
    }
  };
  return std::visit(text, key.member);
}

std::string toml_value_of(const Key& key) {
  return is_text(key) ? toml_text(toml::value(value_of(key))) : value_of(key);
}

std::string accepted_by(const Key& key) {
  const Rule& rule = key.rule;
  std::string text;
  for (const std::string& choice : rule.choices) {
    if (!text.empty()) text += &choice == &rule.choices.back() ? " or " : ", ";
    text += '"' + choice + '"';
  }
  if (!text.empty()) return text;
  if (is_text(key)) return rule.may_be_empty ? "a string" : "a string that is not empty";
  if (std::holds_alternative<bool*>(key.member)) return "true or false";
  if (!is_number(key)) return R"(a list of strings, such as ["a", "b"])";
  text = std::holds_alternative<double*>(key.member) ? "a number" : "a whole number";
  if (std::isfinite(rule.low))
    text += std::format(", {} {}", rule.low_included ? "at least" : "above", rule.low);
  if (std::isfinite(rule.high)) {
    text += std::format(" and {} {}", rule.high_included ? "at most" : "below", rule.high);
  }
  return text;
}

}  // namespace kdlab
