#pragma once

#include <filesystem>

namespace kdlab {

/// Does what a prepared run folder asks: trains the labellers that are missing, predicts and scores, all into
/// files.
void run_experiment(const std::filesystem::path& run_folder);

}  // namespace kdlab
