#pragma once

#include <optional>

#include "reports/breakdown.h"

namespace kdlab {

/// A score over the seeds of a system.
struct Estimate {
  double mean = 0;
  std::optional<double> deviation;  // the sample standard deviation, given two seeds or more
  std::optional<Interval> interval;
};

struct ScenarioResult {
  Estimate precision;
  Estimate recall;
  Estimate f1;
  std::optional<Estimate> strict_f1;   // not published
  std::vector<Answer> seeds;           // none if published
  std::optional<Breakdown> breakdown;  // summed over the seeds
  ScoredSentences first_seed;          // read for the breakdown, and kept for the error browser
};

enum class Origin { run, submission, published };

const char* origin_name(Origin origin);

struct ScoreRow {
  std::string name;
  Origin origin = Origin::run;
  std::map<int, ScenarioResult> scenarios;  // at least one

  const std::vector<Answer>& seeds() const { return scenarios.begin()->second.seeds; }
};

/// The systems that were scored on the same sentences.
struct ScoreTable {
  std::string split;
  std::string corpus;                      // as its first run names it; may be empty
  std::map<int, std::string> gold_hashes;  // by scenario
  bool official = false;                   // whether these are the challenge's sentences
  std::vector<ScoreRow> rows;              // the published ones last
  bool over_folds = false;                 // whether a row's seeds are the runs of a cross-validation
};

/// A table for each set of scored sentences, those of the testing split first.
std::vector<ScoreTable> score_tables(const std::vector<System>& systems);

ScenarioResult result_of(const std::vector<Answer>& seeds);

/// These two pass over the rows in order, and skip those that would take them beyond `most_runs` on a split.
void add_intervals(std::vector<ScoreTable>& tables, const Resampling& resampling, std::size_t most_runs);
void add_breakdowns(std::vector<ScoreTable>& tables, std::size_t most_runs);

/// How a table's figures were made: scorer, split, data, resampling and version.
std::string signature_of(const std::string& split, const std::map<int, std::string>& gold_hashes,
                         const Resampling& resampling);

}  // namespace kdlab
