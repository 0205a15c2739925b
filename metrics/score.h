#pragma once

// From a system's predictions to its scores. Runs, submissions and the commands that score all go this way.

#include "metrics/metric.h"

namespace kdlab {

/// A system's answer to an evaluation set.
struct Predictions {
  EvaluationSet set;    // with the scored documents alone
  Documents predicted;  // one per gold document
};

/// `predicted` has a document for each of the set's, those that are not scored included.
Predictions predictions_for(const EvaluationSet& set, Documents predicted);

/// The predictions' own symmetric labels, and same-as.
Labels symmetric_labels(const Predictions& predictions);

CountRows count_rows(const Metric& metric, const Predictions& predictions);

/// One metric's totals on one split.
struct Score {
  std::string split;
  const Metric* metric = nullptr;
  std::string gold_hash;  // scores of one metric are comparable if their hashes are equal
  Counts counts;
  double macro_f1 = 0;

  double f1() const { return counts.tally().f1(); }
};

/// Score::gold_hash, from the hash of a set's scored documents and its symmetric labels.
std::string comparable_hash(const Metric& metric, const std::string& documents_hash, const Labels& symmetric);

struct CountedScore {
  Score score;
  CountRows rows;
};

/// The score of every metric, of both protocols, that is measured on the predictions' task.
std::vector<CountedScore> score_predictions(const Predictions& predictions);

/// `"entities":{"precision":1,"recall":1,"f1":1,"macro_f1":1}`, a member of a JSON object.
std::string json_member(const Score& score);

/// For each scored sentence, the number of the independent unit that it belongs to: its document, or the
/// sentence itself if all are from one document. Intervals and tests resample these units.
std::vector<int> resampling_units(const Documents& gold);

/// The rows' tallies, summed by unit.
std::vector<Tally> unit_tallies(const CountRows& rows, const std::vector<int>& units);

}  // namespace kdlab
