#include "framework/models/heads/token_classifier.h"

#include <ATen/ATen.h>

namespace kdlab {
namespace {

std::vector<std::string> iob_labels(const std::vector<std::string>& types) {
  std::vector<std::string> labels{"O"};
  for (const std::string& type : types) labels.insert(labels.end(), {"B-" + type, "I-" + type});
  return labels;
}

}  // namespace

TokenClassifier::TokenClassifier(const ModelCard& card, int width)
    : labels_(iob_labels(card.types)),
      weight_{"classifier.weight", at::randn({std::ssize(labels_), width}) * 0.02},
      bias_{"classifier.bias", at::zeros({std::ssize(labels_)})} {}

Tensor TokenClassifier::logits(const Encoded& batch) const {
  return at::linear(at::dropout(batch.states, batch.dropout, true), weight_.working, bias_.working);
}

}  // namespace kdlab
