#pragma once

// A run's scores/<split>-<task's number>.json: the scored gold of one evaluation set, and the run's answer.

#include <filesystem>

#include "metrics/score.h"

namespace kdlab {

/// Writes that file, and the submission's. `predicted` has one document per gold one.
void write_predictions(const std::filesystem::path& run_folder, const EvaluationSet& set,
                       Documents predicted);

/// Removes what an earlier pass has written for this split.
void remove_predictions(const std::filesystem::path& run_folder, const std::string& split);

/// All that the run has written, by split and task.
std::vector<Predictions> read_predictions(const std::filesystem::path& run_folder);

/// For what version 1 stored, which does not say: only the official layout gives documents a source.
bool is_from_official_layout(const Documents& gold);

}  // namespace kdlab
