#include "framework/models/head.h"

#include <algorithm>

namespace kdlab {

Tensor Head::loss(const Encoded& batch, const TrainingConfig& config) const {
  return cross_entropy(logits(batch), batch, config.label_smoothing);
}

Example every_word(const Tokens& tokens) {
  Example example;
  for (const std::vector<int>& pieces : tokens.pieces) {
    example.positions.push_back(std::ssize(example.pieces));
    example.pieces.insert(example.pieces.end(), pieces.begin(), pieces.end());
  }
  return example;
}

int index_of(const std::vector<std::string>& labels, const std::string& label) {
  const auto found = std::ranges::find(labels, label);
  if (found == labels.end()) throw std::logic_error("the label '" + label + "' was not met in training");
  return found - labels.begin();
}

}  // namespace kdlab
