#pragma once

#include "framework/sweep/importance.h"
#include "reports/grid.h"
#include "reports/system.h"

namespace kdlab {

struct TrialRow {
  int number = 0;
  std::vector<std::string> runs;
  Status status = Status::finished;
  std::optional<double> score;                // the mean over its seeds, once all have finished
  std::map<std::string, std::string> values;  // by parameter
};

struct SweepTable {
  std::string name;
  int objective = 1;                       // the develop scenario whose F1 is the score
  std::map<int, std::string> gold_hashes;  // of that scenario, if a trial has finished
  std::vector<std::string> parameters;     // the keys on which its trials differ
  std::vector<Importance> importance;      // may be empty
  std::vector<TrialRow> trials;            // best first, those without a score last
};

/// The sweeps of which two or more trials are among the systems.
std::vector<SweepTable> sweep_tables(const Database& database, const std::vector<System>& systems);

/// The ranked trials, with each parameter's importance in a note.
Grid sweep_grid(const SweepTable& sweep, const std::string& signature);

}  // namespace kdlab
