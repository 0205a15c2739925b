#pragma once

#include "framework/models/heads/projection.h"

namespace kdlab {

/// The layers that make an entity discontinuous. It is found as the span from its first word to its last, and
/// these say of each word between them whether the entity skips it.
class GapClassifier {
 public:
  explicit GapClassifier(int width);

  std::vector<Parameter*> parameters() { return {&words_.weight, &words_.bias, &weight_, &bias_}; }

  // The spans' positions count through the batch's states.
  /// The cross-entropy against the words that the spans skip, summed over their inner words.
  Tensor loss(const Encoded& batch, const std::vector<Example::Span>& spans) const;
  /// Takes the skipped words out of spans that have none missing.
  void cut_gaps(const Encoded& batch, std::vector<Example::Span>& spans) const;

 private:
  /// [inner words of all spans]: above 0 for one that is skipped
  Tensor logits(const Encoded& batch, const std::vector<Example::Span>& spans) const;

  Projection words_;
  Parameter weight_;
  Parameter bias_;
};

}  // namespace kdlab
