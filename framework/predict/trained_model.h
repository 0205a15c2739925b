#pragma once

// An exported model is a folder that holds:
//   kdlab.json   the format's version, the run it came from and the decoding settings
//   entities/    the entity labeller
//   relations/   the relation labeller, if the run has one

#include <filesystem>
#include <optional>

#include "datasets/sentence.h"

namespace kdlab {

/// All that predicting needs, whether it lies among the results or was exported.
struct TrainedModel {
  std::string run;
  std::filesystem::path entities;
  std::optional<std::filesystem::path> relations;
  SentenceSplit sentences = SentenceSplit::lines;  // as in its training data
  std::string precision = "auto";                  // of prediction
  double min_confidence = 0;
  double none_bias_given = 0;
  double none_bias_predicted = 0;
};

/// The model of a run's folder or of an exported one. Throws InputError if it is not whole.
TrainedModel read_trained_model(const std::filesystem::path& folder);

/// The folder that a user means: an exported model, or else the run of that id or name in `results`.
std::filesystem::path find_model_folder(const std::string& reference, const std::filesystem::path& results);

/// Copies the model to a folder that must be new or empty, and that appears whole or not at all.
void export_model(const TrainedModel& model, const std::filesystem::path& folder);

}  // namespace kdlab
