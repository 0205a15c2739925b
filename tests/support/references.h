#pragma once

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::test {

/// Where the scripts in tools/references have recorded Transformers: KDLAB_REFERENCES, else as committed.
inline std::filesystem::path reference_folder() {
  const char* other = std::getenv("KDLAB_REFERENCES");
  return other ? other : source_path("tests/references");
}

inline nlohmann::json read_reference(const std::string& kind, const std::filesystem::path& model) {
  return nlohmann::json::parse(
      read_file(reference_folder() / std::format("{}.{}.json", kind, model.filename().string())));
}

}  // namespace kdlab::test
