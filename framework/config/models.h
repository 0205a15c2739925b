#pragma once

// An experiment is a list of models, which are trained and applied in order.

#include <map>
#include <vector>

#include "datasets/corpus.h"
#include "framework/config/config.h"

namespace kdlab {

/// Numbers that only one kind of head understands, by the name of their key.
using HeadSettings = std::map<std::string, double>;

struct ModelConfig {
  std::string task;      // what it finds, and its table in the config: "entities", "relations" or "joint"
  std::string labeller;  // its kind, such as "iob"
  TrainingConfig training;
  HeadSettings head;                  // those that shape its training
  bool starts_from_previous = false;  // from the encoder of the model before it, not from the config's
};

std::vector<ModelConfig> models_of(const Config& config);

/// The settings that the heads apply to their outputs. Changing one retrains nothing.
HeadSettings decoding_of(const Config& config);

/// The joint model's setting for the least confidence of what it finds last in this task.
const char* threshold_name(Task task);

/// The corpus's training split, and with `train_on_develop` its develop split too.
Documents training_documents(const Config& config, const Corpus& corpus);

/// The kinds of model that a table's `labeller` may name.
std::vector<std::string> labeller_names(const std::string& task);

/// The task on which a model of this `task` is trained and chosen: entities from text, relations between
/// given entities, or both from text.
Task own_task(const std::string& task);

/// Whether such a model takes part in answering this task.
bool serves(const std::string& model_task, Task task);

bool needs_encoder(const ModelConfig& model);
/// Whether any of its models does.
bool needs_encoder(const Config& config);

}  // namespace kdlab
