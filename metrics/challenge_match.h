#pragma once

#include "datasets/sentence.h"

namespace kdlab {

enum class Outcome { correct, incorrect, partial, spurious, missing };

/// "correct", "incorrect" and so on.
const char* outcome_name(Outcome outcome);

/// What became of a gold item, a predicted item, or a pair of them.
struct Match {
  Outcome outcome = Outcome::correct;
  int gold = -1;       // index into the gold sentence's entities or relations; -1 if spurious
  int predicted = -1;  // the same for the predicted sentence; -1 if missing
  bool operator==(const Match&) const = default;
};

/// Every entity of both sentences occurs once, and so does every relation but for repeats.
struct SentenceMatches {
  std::vector<Match> entities;
  std::vector<Match> relations;
};

/// Pairs up two annotations of one sentence by the challenge's rules.
SentenceMatches match_sentence(const Sentence& gold, const Sentence& predicted);

}  // namespace kdlab
