#pragma once

#include "framework/models/example.h"

namespace kdlab {

/// Distances are told apart exactly up to 4, then by powers of two, and in their direction.
inline constexpr int distance_buckets = 17;

/// The bucket of the distance in words from one span to another.
int word_distance(const Example::Span& from, const Example::Span& to);

/// The spans and ordered pairs of a batch, as indices into its states, its spans and its pairs.
struct PairIndex {
  explicit PairIndex(const std::vector<const Example*>& examples);

  std::vector<int> member_state, member_span;  // per word of a span
  std::vector<int> span_size, span_type;
  std::vector<int> head, tail, reverse, word_gap, span_gap;  // per pair, by head and then by tail
  std::vector<int> first_between, last_between;  // per pair, the states of the words between its spans

 private:
  void add(const Example& example, int first_state);
};

}  // namespace kdlab
