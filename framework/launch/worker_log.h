#pragma once

#include <filesystem>

#include "framework/launch/launcher.h"

namespace kdlab {

/// Where the output of a run's workers is kept, one after another.
std::filesystem::path worker_log(const std::filesystem::path& run_folder);

/// What a worker's exit status means. A failure's message is taken from the log if the output went there.
WorkerOutcome worker_outcome(const std::filesystem::path& run_folder, int status, WorkerOutput output);

}  // namespace kdlab
