#pragma once

#include <filesystem>
#include <string>

#include "framework/store/run.h"

namespace kdlab {

/// The line of JSON, without its line break, that `run --json` and `runs list --json` print.
/// Its "submission" is a folder below `results`.
std::string run_json(const Run& run, const std::filesystem::path& results, bool has_model);

}  // namespace kdlab
