#pragma once

#include <array>

#include "reports/grid.h"
#include "reports/score_table.h"

namespace kdlab {

struct MetricComparison {
  const Metric* metric = nullptr;
  std::array<MetricResult, 2> sides;  // A and B
  PairedDifference paired;
};

/// By the metrics of one protocol.
struct SplitComparison {
  std::string split;
  Protocol protocol = Protocol::standard;
  std::string signature;
  std::string units;  // what was resampled
  std::vector<MetricComparison> metrics;
};

struct Comparison {
  std::array<std::string, 2> names;
  std::vector<SplitComparison> splits;  // testing first, and of each its leading protocol
  std::map<std::string, std::vector<std::string>> settings;  // that differ: by key, A's value and B's
  std::vector<std::string> notes;
};

/// Compares on every split and metric that both have. Each argument, as find_subjects() takes it, must
/// stand for the seeds of one experiment or for a submission, of which each metric's best run counts.
/// Throws InputError if they were scored on different sentences, or have no metric in common.
Comparison compare_systems(const Database& database, const std::array<std::string, 2>& arguments,
                           const std::string& corpus, const Resampling& resampling);

std::vector<Grid> all_grids(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

}  // namespace kdlab
