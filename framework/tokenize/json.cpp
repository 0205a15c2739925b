#include "framework/tokenize/json.h"

#include "datasets/io/files.h"

namespace kdlab::subword {

json::object read_object(const std::filesystem::path& file) {
  json::parse_options options;
  options.numbers = json::number_precision::precise;  // a Unigram score's last digit can break a tie
  options.allow_infinity_and_nan = true;              // Python writes them
  std::error_code error;
  json::value value =
      json::parse(read_file(file), error, json::make_shared_resource<json::monotonic_resource>(), options);
  if (error || !value.is_object()) {
    throw InputError(std::format("{} is damaged: {}", file.filename().string(),
                                 error ? error.message() : "it is not a JSON object"));
  }
  return std::move(value.get_object());
}

const json::value& member(const json::value& object, std::string_view key) {
  static const json::value null;
  const json::value* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found ? *found : null;
}

const json::array& items(const json::value& object, std::string_view key) {
  static const json::array none;
  const json::value& found = member(object, key);
  if (!found.is_null() && !found.is_array()) throw InputError(std::format("'{}' must be an array", key));
  return found.is_null() ? none : found.get_array();
}

const json::object& entries(const json::value& object, std::string_view key) {
  static const json::object none;
  const json::value& found = member(object, key);
  if (!found.is_null() && !found.is_object()) throw InputError(std::format("'{}' must be an object", key));
  return found.is_null() ? none : found.get_object();
}

void unsupported(std::string_view kind, std::string_view name) {
  throw InputError(std::format("the {} '{}' is not supported", kind, name));
}

}  // namespace kdlab::subword
