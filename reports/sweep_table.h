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
  const Metric* objective = nullptr;    // whose develop F1 ranks the trials
  std::vector<std::string> parameters;  // the config keys that it varies, in order
  std::vector<TrialRow> trials;         // best first
  std::vector<Importance> importance;
  std::string gold_hash;   // of the objective's scores
  bool comparable = true;  // else the trials were scored on different develop sets, and have no scores here
};

/// The trials of the sweep `name` that are among the systems.
SweepTable sweep_table(const Database& database, const std::string& name, const std::vector<System>& systems);

/// The sweeps of which two or more trials are among the systems.
std::vector<SweepTable> sweep_tables(const Database& database, const std::vector<System>& systems);

/// The ranked trials, with each parameter's importance in a note.
Grid sweep_grid(const SweepTable& sweep, const std::string& signature);

}  // namespace kdlab
