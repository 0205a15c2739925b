#pragma once

// The JSON files of the results folder and of models. Each is an object with the version of their format.

#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/store/labeller_folder.h"

namespace kdlab {

inline constexpr int folder_format = 1;

inline void write_json_file(const std::filesystem::path& file, nlohmann::json object) {
  object["format"] = folder_format;
  write_file(file, object.dump() + '\n');
}

/// Reads the object, or its `member`, as a T. Throws InputError if the file is damaged or from a newer kdlab.
template <class T>
T read_json_file(const std::filesystem::path& file, const char* member = nullptr) {
  try {
    const auto object = nlohmann::json::parse(read_file(file));
    if (object.at("format") != folder_format)
      throw InputError(file.string() + " was written by a newer kdlab");
    return (member ? object.at(member) : object).get<T>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::format("{} is damaged: {}", file.string(), error.what()));
  }
}

void to_json(nlohmann::json& json, const LabellerRecord& record);
void from_json(const nlohmann::json& json, LabellerRecord& record);

}  // namespace kdlab
