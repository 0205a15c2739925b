#pragma once

#include <array>

#include "reports/grid.h"
#include "reports/score_table.h"

namespace kdlab {

struct ScenarioComparison {
  int scenario = 1;
  std::array<ScenarioResult, 2> sides;  // A and B
  PairedDifference paired;
};

struct SplitComparison {
  std::string split;
  std::string signature;
  std::vector<ScenarioComparison> scenarios;
};

struct Comparison {
  std::array<std::string, 2> names;
  std::vector<SplitComparison> splits;                       // testing first
  std::map<std::string, std::vector<std::string>> settings;  // that differ: by key, A's value and B's
  std::vector<std::string> notes;
};

/// Compares on every split and scenario that both have. Each argument, as find_subjects() takes it, must
/// stand for the seeds of one experiment or for a submission, of which each scenario's best run counts.
/// Throws InputError if they were scored on different sentences, or have no scenario in common.
Comparison compare_systems(const Database& database, const std::array<std::string, 2>& arguments,
                           const std::string& corpus, const Resampling& resampling);

std::vector<Grid> all_grids(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

}  // namespace kdlab
