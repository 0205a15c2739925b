#pragma once

#include "framework/models/heads/tag_layer.h"
#include "framework/models/sentence_head.h"

namespace kdlab {

/// The paper's layer: a linear one that gives each output position an IOB tag. Its labels are "O", then "B-X"
/// and "I-X" for each of the card's types X.
class TokenClassifier : public SentenceHead {
 public:
  TokenClassifier(const ModelCard& card, int width);

  const std::vector<std::string>& labels() const override { return labels_; }
  std::vector<Parameter*> parameters() override { return layer_.parameters(); }
  Tensor logits(const Encoded& batch) const override { return layer_.logits(batch); }

 private:
  std::vector<std::string> labels_;
  TagLayer layer_;
};

}  // namespace kdlab
