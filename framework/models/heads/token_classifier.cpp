#include "framework/models/heads/token_classifier.h"

namespace kdlab {
namespace {

std::vector<std::string> iob_labels(const std::vector<std::string>& types) {
  std::vector<std::string> labels{"O"};
  for (const std::string& type : types) labels.insert(labels.end(), {"B-" + type, "I-" + type});
  return labels;
}

}  // namespace

TokenClassifier::TokenClassifier(const ModelCard& card, int width)
    : labels_(iob_labels(card.types)), layer_(width, std::ssize(labels_)) {}

}  // namespace kdlab
