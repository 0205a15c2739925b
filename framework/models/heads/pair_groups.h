#pragma once

#include "framework/models/heads/pair_classifier.h"

namespace kdlab {

/// Those of the joint model. A window can hold a hundred entities, and passes over all of them would cost
/// more than the encoder's pass over its text. Few sentences hold more than 16.
inline PairOptions joint_pair_options(int top_layers, bool across_sentences) {
  return {.top_layers = top_layers,
          .spans_per_pass = 16,
          .reads_between = true,
          .reads_repeats = across_sentences};
}

/// The pairs of spans that the joint model scores in a batch. Pairs grow with the square of the spans, so
/// these are scored in groups: a window's spans, or a sentence's if no relation leaves one. More than
/// `largest` form groups that overlap by half.
class PairGroups {
 public:
  static constexpr int largest = 128;

  /// Indices into one example's spans.
  struct Pair {
    int example = 0;
    int head = 0;
    int tail = 0;
  };

  /// `spans` has each example's, in reading order, with positions that count through the batch's states.
  PairGroups(const std::vector<const Example*>& examples,
             const std::vector<std::vector<Example::Span>>& spans, bool across_sentences);

  /// Each at most once.
  const std::vector<Pair>& pairs() const { return pairs_; }
  /// [pairs, labels]. Needs at least one pair.
  Tensor logits(const PairClassifier& classifier, const Encoded& batch) const;

 private:
  void add_groups(int example, const std::vector<Example::Span>& spans, int first, int end);

  Examples groups_;          // with spans alone, and no output positions of their own
  std::vector<Stem> stems_;  // of all the examples
  std::vector<Pair> pairs_;
  std::vector<int> outputs_;  // per pair, its row in the classifier's logits
  int rows_ = 0;
};

}  // namespace kdlab
