#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/store/run.h"
#include "framework/sweep/space.h"

namespace kdlab {

/// One combination of values, run once for each seed.
struct Trial {
  int number = 0;  // from 1
  Values values;
  Status status = Status::running;
  std::string message;            // why it did not finish
  std::vector<std::string> runs;  // ids, by seed
  std::vector<double> scores;     // the objective, by seed; empty unless all have finished

  /// The mean of the scores.
  std::optional<double> score() const;
};

/// Gives a trial the status and scores that follow from its runs.
void conclude(Trial& trial, const std::vector<Run>& runs, const Metric& objective);

}  // namespace kdlab
