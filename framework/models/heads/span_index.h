#pragma once

#include <optional>

#include "framework/models/example.h"

namespace kdlab {

/// The candidate entities of a batch: each run of at most so many words that is whole tokens of one sentence.
/// Words are counted through the batch, as its states are.
struct SpanIndex {
  SpanIndex(const std::vector<const Example*>& examples, int widest);

  /// The index of the candidate from one word to another, if that is one.
  std::optional<int> find(int first_word, int last_word) const;

  std::vector<int> first, last;          // per candidate, inclusive; ascending by first and then by last
  std::vector<int> extra_words;          // last - first
  std::vector<int> word_starts{0};       // each example's first word, and last the number of words
  std::vector<int> candidate_starts{0};  // the same for candidates
};

}  // namespace kdlab
