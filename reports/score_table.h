#pragma once

#include <array>
#include <optional>

#include "reports/breakdown.h"

namespace kdlab {

/// A score over the seeds of a system.
struct Estimate {
  double mean = 0;
  std::optional<double> deviation;  // the sample standard deviation, given two seeds or more
  std::optional<Interval> interval;
};

struct MetricResult {
  Estimate precision;
  Estimate recall;
  Estimate f1;
  std::optional<Estimate> macro_f1;   // not published
  std::optional<Estimate> strict_f1;  // of the challenge's metrics; not published
  std::vector<Answer> seeds;          // none if published
  std::optional<Breakdown> breakdown;
};

enum class Origin { run, submission, published };

const char* origin_name(Origin origin);

struct ScoreRow {
  std::string name;
  Origin origin = Origin::run;
  std::map<const Metric*, MetricResult> results;  // at least one

  const std::vector<Answer>& seeds() const { return results.begin()->second.seeds; }
};

/// By metric, Score::gold_hash.
using GoldHashes = std::map<const Metric*, std::string>;

/// The systems that were scored on the same sentences.
struct ScoreTable {
  std::string split;
  std::string corpus;  // as its first run names it; may be empty
  GoldHashes gold_hashes;
  Protocol leading = Protocol::standard;
  std::string units;           // what its intervals resample, once it has any
  bool official = false;       // whether these are the challenge's sentences
  std::vector<ScoreRow> rows;  // the published ones last
  int shared_sentences = 0;    // the most that a run also had in training or develop
  bool over_folds = false;     // whether a row's seeds are the runs of a cross-validation
};

/// The metrics of one protocol among these.
std::vector<const Metric*> metrics_in(const GoldHashes& gold_hashes, Protocol protocol);

/// Both protocols, that one first.
std::array<Protocol, 2> protocols_from(Protocol leading);

/// The protocols that get more than a table of scores: the standard one, and before it the challenge's where
/// that leads.
std::vector<Protocol> detailed_protocols(const ScoreTable& table);

/// A table for each set of scored sentences, those of the testing split first.
std::vector<ScoreTable> score_tables(const std::vector<System>& systems);

MetricResult result_of(const std::vector<Answer>& seeds);

/// These two pass over the rows in order, and skip those that would take them beyond `most_runs` on a split.
void add_intervals(std::vector<ScoreTable>& tables, const Resampling& resampling, std::size_t most_runs);
void add_breakdowns(std::vector<ScoreTable>& tables, std::size_t most_runs);

/// How a table's figures by one protocol were made: scorer, split, data, resampling and version.
std::string signature_of(Protocol protocol, const std::string& split, const GoldHashes& gold_hashes,
                         const Resampling& resampling);

}  // namespace kdlab
