#pragma once

// An exported model is a folder that holds:
//   kdlab.json   the format's version, the run it came from, the sentence rules and the decoding settings
//   entities/    the entity labeller
//   relations/   the relation labeller, if the run has one

#include <filesystem>
#include <functional>

#include "framework/config/models.h"

namespace kdlab {

struct ModelFolder {
  std::string task;  // as in ModelConfig
  std::filesystem::path path;
  std::filesystem::path cache;  // optional: a folder that keeps its outputs
};

/// All that predicting needs, whether it lies among the results or was exported.
struct TrainedModel {
  std::string run;
  std::vector<ModelFolder> models;  // in the order in which they are applied
  SentenceRules sentence_rules;
  std::string precision = "auto";  // of prediction
  HeadSettings decoding;
  Labels symmetric;

  /// Whether it has a model for this task, which is that of entities or that of relations.
  bool finds(Task task) const;
  /// Throws InputError unless it has something to add to given entities.
  void require_relations() const;
};

/// The model of a run's folder or of an exported one. Throws InputError if it is not whole.
TrainedModel read_trained_model(const std::filesystem::path& folder);

/// The folder that a user means: an exported model, or else the run of that id or name in `results`.
std::filesystem::path find_model_folder(const std::string& reference, const std::filesystem::path& results);

/// Copies the model to a folder that must be new or empty, and that appears whole or not at all. `check`
/// is shown the copy before it appears, and throws to have it removed.
void export_model(const TrainedModel& model, const std::filesystem::path& folder,
                  const std::function<void(const std::filesystem::path&)>& check = {});

}  // namespace kdlab
