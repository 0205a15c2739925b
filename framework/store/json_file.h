#pragma once

// The JSON files of the results folder and of models. Each is an object with the version of their format.

#include <filesystem>
#include <format>
#include <map>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/sentences.h"
#include "framework/store/labeller_folder.h"

namespace kdlab {

/// Files of every version up to this one are read. A member that a file lacks takes its default.
inline constexpr int folder_format = 2;

struct DamagedFile : InputError {
  using InputError::InputError;
};

inline void write_json_file(const std::filesystem::path& file, nlohmann::json object) {
  object["format"] = folder_format;
  write_file(file, object.dump() + '\n');
}

/// Reads the object, or its `member`, as a T. Throws InputError if the file is damaged or from a newer kdlab.
template <class T>
T read_json_file(const std::filesystem::path& file, const char* member = nullptr) {
  try {
    const auto object = nlohmann::json::parse(read_file(file));
    if (object.at("format") > folder_format)
      throw InputError(file.string() + " was written by a newer kdlab");
    return (member ? object.at(member) : object).get<T>();
  } catch (const nlohmann::json::exception& error) {
    throw DamagedFile(std::format("{} is damaged: {}", file.string(), error.what()));
  }
}

/// The members of an object that are numbers, but for those `known` to be something else.
inline std::map<std::string, double> other_numbers(const nlohmann::json& object, const Labels& known = {}) {
  std::map<std::string, double> numbers;
  for (const auto& [name, value] : object.items()) {
    if (value.is_number() && name != "format" && !known.contains(name)) numbers[name] = value.get<double>();
  }
  return numbers;
}

NLOHMANN_JSON_SERIALIZE_ENUM(SentenceSplit,
                             {{SentenceSplit::lines, "lines"}, {SentenceSplit::running, "running"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SentenceRules, split, language, abbreviations, longest_line,
                                                window)

void to_json(nlohmann::json& json, const LabellerRecord& record);
void from_json(const nlohmann::json& json, LabellerRecord& record);

}  // namespace kdlab
