#pragma once

#include "datasets/sentence.h"

namespace kdlab {

/// Exact-match counts, from which CoNLL-2005 precision, recall and F1 follow; 0 where a denominator is 0.
struct MatchCounts {
  int correct = 0;
  int predicted = 0;
  int gold = 0;

  double precision() const;
  double recall() const;
  double f1() const;
  MatchCounts& operator+=(const MatchCounts& other);
};

/// Counts the labelled spans of two tag sequences of one length.
MatchCounts match_tags(const std::vector<std::string>& gold, const std::vector<std::string>& predicted);

/// Counts entities with the same label that cover the same characters, white space aside.
MatchCounts match_entities(const Sentence& gold, const Sentence& predicted);

/// Counts relations with the same label whose heads and tails match as entities do.
MatchCounts match_relations(const Sentence& gold, const Sentence& predicted);

}  // namespace kdlab
