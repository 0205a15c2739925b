#pragma once

// The eHealth-KD 2021 scorer. Counts are kept per sentence and label, and scores are derived from them.

#include "datasets/corpus.h"
#include "metrics/challenge_match.h"
#include "metrics/conll_f1.h"

namespace kdlab {

/// Relations are never incorrect or partial. A score is 0 where its denominator is.
struct Counts {
  int correct = 0;
  int incorrect = 0;
  int partial = 0;
  int spurious = 0;
  int missing = 0;
  int exact = 0;  // no outcome of the challenge's: what match_entities or match_relations counts as correct

  double precision() const;
  double recall() const;
  double f1() const;
  /// For strict precision, recall and F1: no credit for partial matches or through same-as.
  MatchCounts strict() const;
  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

struct LabelCounts {
  int sentence = 0;  // index into the scenario's gold
  bool relation = false;
  std::string label;  // the gold item's, or a spurious item's own
  Counts counts;
  bool operator==(const LabelCounts&) const = default;
};

/// Holds only what the scenario scores: no relations in scenario 2, no entities in scenario 3.
struct ScenarioScore {
  std::vector<LabelCounts> rows;  // by sentence, entities before relations, then by label; none is all zero
  Counts entities;
  Counts relations;

  Counts total() const;
  bool operator==(const ScenarioScore&) const = default;
};

/// `predicted` has one sentence per gold one. The result is that of writing and scoring their files.
ScenarioScore score_scenario(const Scenario& scenario, const Sentences& predicted);

/// A submitted run's answer to a scenario, with one sentence per gold one: an empty one where it has none.
/// `run_folder` is such as testing/run1. Throws InputError on a submitted sentence that is not in the gold.
/// A sentence that is not scored may come without its annotations.
Sentences read_submitted(const std::filesystem::path& run_folder, const Scenario& scenario);

}  // namespace kdlab
