#pragma once

// A network at work on documents, one sentence at a time.

#include "framework/models/network.h"

namespace kdlab {

struct TrainingExamples {
  Examples examples;
  int left_out = 0;  // annotations that the examples cannot express
};

/// Each document is one sentence.
TrainingExamples training_examples(const Network& network, const Documents& sentences);

/// As Model::annotate(). Needs Network::prepare_prediction().
void annotate(const Network& network, Documents& documents, const Decoding& decoding);

std::unique_ptr<Model> load_neural_model(const std::filesystem::path& folder, const Compute& compute);

}  // namespace kdlab
