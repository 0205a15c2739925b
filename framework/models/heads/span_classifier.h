#pragma once

#include "framework/models/heads/projection.h"
#include "framework/models/heads/span_index.h"

namespace kdlab {

/// The layers that label candidate entities. A candidate's hidden layer sees its first and its last word,
/// their product, the maximum over its words, and its width. The label 0 is "no entity", and a span of type t
/// has the label t + 1.
class SpanClassifier {
 public:
  SpanClassifier(int width, int labels, int widest);

  std::vector<Parameter*> parameters();
  /// [candidates, labels]
  Tensor logits(const Encoded& batch, const SpanIndex& index) const;
  /// The cross-entropy against the examples' spans, summed over the candidates. Each span gives the share
  /// `smoothing` of its target to those that are one word wider or narrower (Zhu and Li, 2022).
  Tensor loss(const Encoded& batch, const SpanIndex& index, double smoothing) const;

 private:
  int hidden_;
  Projection words_;
  Parameter widths_;
  Parameter weight_;
  Parameter bias_;
};

}  // namespace kdlab
