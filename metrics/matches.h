#pragma once

#include "datasets/document.h"

namespace kdlab {

enum class Outcome { correct, incorrect, partial, spurious, missing };

/// "correct", "incorrect" and so on.
const char* outcome_name(Outcome outcome);

/// What became of a gold item, a predicted item, or a pair of them.
struct Match {
  Outcome outcome = Outcome::correct;
  int gold = -1;       // index into the gold document's entities or relations; -1 if spurious
  int predicted = -1;  // the same for the predicted document; -1 if missing
  bool operator==(const Match&) const = default;
};

/// Two annotations of one text, paired up. Every item of both occurs once, but for those that repeat another.
struct Matches {
  std::vector<Match> entities;
  std::vector<Match> relations;  // correct, spurious or missing
  // A number for each entity, shared by those that count as the same end of a relation.
  std::vector<int> gold_ends;
  std::vector<int> predicted_ends;
};

/// The relations with the labels in `symmetric` have no direction.
using Matcher = Matches (*)(const Document& gold, const Document& predicted, const Labels& symmetric);

}  // namespace kdlab
