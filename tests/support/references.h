#pragma once

#include <format>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::test {

/// What a script in tools/references recorded of Transformers: from KDLAB_REFERENCES, else as committed.
inline nlohmann::json read_reference(const std::string& kind, const std::filesystem::path& model) {
  const char* other = std::getenv("KDLAB_REFERENCES");
  const std::filesystem::path folder = other ? other : source_path("tests/references");
  return nlohmann::json::parse(
      read_file(folder / std::format("{}.{}.json", kind, model.filename().string())));
}

}  // namespace kdlab::test
