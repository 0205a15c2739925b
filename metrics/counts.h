#pragma once

// Counts are stored, and scores are derived from them.

#include <map>
#include <string>
#include <vector>

namespace kdlab {

/// The three sums that precision, recall and F1 follow from; each score is 0 where its denominator is.
struct Tally {
  double credit = 0;  // correct answers, with half for each partial one
  double predicted = 0;
  double gold = 0;

  double precision() const { return predicted > 0 ? credit / predicted : 0; }
  double recall() const { return gold > 0 ? credit / gold : 0; }
  double f1() const { return credit > 0 ? 2 * recall() * precision() / (recall() + precision()) : 0; }
  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

/// How often each outcome of matching came about. A gold entity that was found with the wrong label is
/// `incorrect` under its own label and `mislabelled` under the predicted one, so over all labels the two are
/// equal.
struct Counts {
  int correct = 0;
  int incorrect = 0;
  int partial = 0;
  int spurious = 0;
  int missing = 0;
  int exact = 0;  // what would be correct by exact matching, whatever the metric's own rules
  int mislabelled = 0;

  Tally tally() const;
  /// With credit for the exact matches alone.
  Tally strict_tally() const;
  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

/// What a metric counted for one label in one sentence.
struct CountRow {
  int sentence = 0;  // numbered through all the scored documents. A relation counts in its head's
  bool relation = false;
  std::string label;
  Counts counts;
  bool operator==(const CountRow&) const = default;
};

/// By sentence, entities before relations, then by label; none is all zero.
using CountRows = std::vector<CountRow>;

Counts total_of(const CountRows& rows);

/// The mean F1 of the labels that occur in the gold or the predictions; 0 if there are none.
double macro_f1(const CountRows& rows);

}  // namespace kdlab
