#pragma once

#include <map>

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
  bool operator==(const MatchCounts&) const = default;
};

using MatchCountsByLabel = std::map<std::string, MatchCounts>;

MatchCounts sum_labels(const MatchCountsByLabel& counts);

/// Counts the labelled spans of two tag sequences of one length.
MatchCounts match_tags(const std::vector<std::string>& gold, const std::vector<std::string>& predicted);

/// Counts entities with the same label that cover the same characters, white space aside.
MatchCounts match_entities(const Sentence& gold, const Sentence& predicted);

/// Counts relations with the same label whose heads and tails match as entities do.
/// A repeated relation counts once, and one that leads to another sentence is missed.
MatchCounts match_relations(const Sentence& gold, const Sentence& predicted);

/// The same three, label by label.
MatchCountsByLabel match_tags_by_label(const std::vector<std::string>& gold,
                                       const std::vector<std::string>& predicted);
MatchCountsByLabel match_entities_by_label(const Sentence& gold, const Sentence& predicted);
MatchCountsByLabel match_relations_by_label(const Sentence& gold, const Sentence& predicted);

/// `part / whole`, and the harmonic mean; 0 where a denominator is 0.
double share_or_zero(double part, double whole);
double f1_of(double precision, double recall);

}  // namespace kdlab
