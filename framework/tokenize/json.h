#pragma once

// Tokenizers use Boost.JSON, which parses a vocabulary several times faster than nlohmann::json does.

#include <boost/json.hpp>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>

#include "datasets/io/input_error.h"

namespace kdlab::subword {

namespace json = boost::json;

/// The object that a file holds. Throws InputError, naming the file, if it holds anything else.
json::object read_object(const std::filesystem::path& file);

/// The member `key` of an object. It is null if there is no such member, or no object.
const json::value& member(const json::value& object, std::string_view key);

/// `value` as a bool, int, double or string_view. Throws InputError, naming `what`, if it is something else.
template <class T>
T as(const json::value& value, std::string_view what) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    if (value.is_string()) return value.get_string();
  } else if (const auto converted = json::try_value_to<T>(value)) {
    return *converted;
  }
  throw InputError(std::format("'{}' is missing or has the wrong type", what));
}

template <class T>
T required(const json::value& object, std::string_view key) {
  return as<T>(member(object, key), key);
}

template <class T>
T value_or(const json::value& object, std::string_view key, T fallback) {
  return member(object, key).is_null() ? fallback : required<T>(object, key);
}

/// The items of the member `key`, which must be an array or absent.
const json::array& items(const json::value& object, std::string_view key);

/// The entries of the member `key`, which must be an object or absent.
const json::object& entries(const json::value& object, std::string_view key);

/// Refuses a part of a tokenizer that kdlab lacks, such as the "normalizer" named "Foo".
[[noreturn]] void unsupported(std::string_view kind, std::string_view name);

}  // namespace kdlab::subword
