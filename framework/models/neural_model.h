#pragma once

// A network at work on documents.

#include "framework/models/network.h"

namespace kdlab {

struct TrainingExamples {
  Examples examples;
  int left_out = 0;  // annotations that the examples cannot express
};

/// Each document is what the head reads at once: a sentence or a window.
TrainingExamples training_examples(const Network& network, const Documents& inputs);

std::unique_ptr<Model> load_neural_model(const std::filesystem::path& folder, const Compute& compute);

}  // namespace kdlab
