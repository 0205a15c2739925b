#include "framework/config/models.h"

#include <algorithm>

namespace kdlab {
namespace {

/// What a config must know of a kind of model. framework/models/labellers.cpp has the code for each.
struct LabellerKeys {
  std::string name;
  std::string task;
  bool has_encoder;
  HeadSettings (*head)(const Config&) = [](const Config&) { return HeadSettings(); };
};

const std::vector<LabellerKeys>& labeller_keys() {
  static const std::vector<LabellerKeys> all = {
      {"iob", "entities", true},
      {"dictionary", "entities", false},
      {"pair-markers", "relations", true,
       [](const Config& c) { return HeadSettings{{"keep_unrelated", c.relations.keep_unrelated}}; }},
      {"pair-scorer", "relations", true,
       [](const Config& c) { return HeadSettings{{"per_head_layers", c.relations.per_head_layers}}; }},
      {"dictionary", "relations", false},
      {"joint", "joint", true,
       [](const Config& c) {
         return HeadSettings{{"window", c.joint.window},
                             {"per_head_layers", c.joint.per_head_layers},
                             {"boundary_smoothing", c.joint.boundary_smoothing},
                             {"relation_weight", c.joint.relation_weight}};
       }},
  };
  return all;
}

const LabellerKeys& labeller_keys_of(const ModelConfig& model) {
  const auto found = std::ranges::find_if(labeller_keys(), [&](const LabellerKeys& keys) {
    return keys.name == model.labeller && keys.task == model.task;
  });
  if (found == labeller_keys().end()) throw std::invalid_argument("unknown labeller " + model.labeller);
  return *found;
}

}  // namespace

std::vector<ModelConfig> models_of(const Config& config) {
  std::vector<ModelConfig> models = {{"entities", config.entities.labeller, config.entities.training},
                                     {"relations",
                                      config.relations.labeller,
                                      config.relations.training,
                                      {},
                                      config.relations.start_from_entities}};
  if (config.is_joint) models = {{"joint", "joint", config.joint.training}};
  for (ModelConfig& model : models) model.head = labeller_keys_of(model).head(config);
  return models;
}

HeadSettings decoding_of(const Config& config) {
  if (config.is_joint) {
    return {{threshold_name(Task::entities), config.joint.entity_threshold},
            {threshold_name(Task::end_to_end), config.joint.relation_threshold},
            {threshold_name(Task::relations), config.joint.given_threshold}};
  }
  return {{"min_confidence", config.entities.min_confidence},
          {"none_bias_given", config.relations.none_bias_given},
          {"none_bias_predicted", config.relations.none_bias_predicted}};
}

const char* threshold_name(Task task) {
  return task == Task::entities    ? "entity_threshold"
         : task == Task::relations ? "given_threshold"
                                   : "relation_threshold";
}

Documents training_documents(const Config& config, const Corpus& corpus) {
  Documents documents = corpus.training;
  if (config.train_on_develop)
    std::ranges::transform(corpus.develop, std::back_inserter(documents), with_whole_entities);
  return documents;
}

std::vector<std::string> labeller_names(const std::string& task) {
  std::vector<std::string> names;
  for (const LabellerKeys& keys : labeller_keys()) {
    if (keys.task == task) names.push_back(keys.name);
  }
  return names;
}

Task own_task(const std::string& task) {
  return task == "entities" ? Task::entities : task == "relations" ? Task::relations : Task::end_to_end;
}

bool serves(const std::string& model_task, Task task) {
  const Task own = own_task(model_task);
  return task == Task::end_to_end || own == Task::end_to_end || task == own;
}

bool needs_encoder(const ModelConfig& model) { return labeller_keys_of(model).has_encoder; }

bool needs_encoder(const Config& config) {
  return std::ranges::any_of(models_of(config),
                             [](const ModelConfig& model) { return needs_encoder(model); });
}

}  // namespace kdlab
