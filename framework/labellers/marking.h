#pragma once

// What the relation tasks share: markers around entities, and the choice of a pair's label.

#include "framework/labellers/task.h"

namespace kdlab {

/// An entity that covers at least one word.
struct Mention {
  int entity = 0;          // its index in the sentence
  std::vector<int> words;  // ascending
};

std::vector<Mention> mentions_of(const Sentence& sentence, const Tokens& tokens);

/// A mention to enclose in the marker `opening` and the one after it.
struct Marking {
  const Mention* mention = nullptr;
  int opening = 0;
};

struct MarkedSentence {
  std::vector<int> pieces;
  std::vector<int> word_starts;  // indices into `pieces`, per word
  std::vector<int> openings;     // and per marking
};

/// Nested mentions nest their markers; of two over the same words, the earlier is outside.
MarkedSentence mark(const Tokens& tokens, const std::vector<Marking>& markings);

/// The label of the first relation from each entity to each other, as [head][tail]: 0 for none, else 1 + its
/// index in `types`. Adds the other relations to `left_out`.
std::vector<std::vector<int>> pair_labels(const Sentence& gold, const std::vector<std::string>& types,
                                          int& left_out);

/// Adds the likeliest relation to the sentence, unless that is none. `scores` are proportional to the
/// probabilities of no relation and of each type; the first is multiplied by `none_weight`.
void add_likeliest(Sentence& sentence, int head, int tail, std::vector<float> scores, double none_weight,
                   const std::vector<std::string>& types);

}  // namespace kdlab
