#pragma once

// The output of a system other than kdlab, in any format that kdlab reads.

#include "metrics/score.h"

namespace kdlab {

/// The system's answers to the sets of one split, whose documents it must have annotated. It answers the
/// task with given entities only if its entities are exactly the gold's. Throws InputError as
/// align_with_gold() does.
std::vector<Predictions> answers_of(const Documents& predicted, std::span<const EvaluationSet> sets);

/// The sets for a corpus that is scored whole, on which no model of kdlab's is run.
std::vector<EvaluationSet> whole_corpus_sets(Documents gold, bool with_relations, const Labels& symmetric);

}  // namespace kdlab
