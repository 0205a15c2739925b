#include "framework/predict/trained_model.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/store/database.h"
#include "framework/store/json_file.h"
#include "framework/store/run_folder.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* model_file = "kdlab.json";

/// kdlab.json, but for the decoding settings, which stand beside these members.
struct ExportFile {
  std::string run;
  std::vector<std::string> models;  // their tasks, which name their folders
  SentenceRules sentence_rules;
  std::string precision;
  Labels symmetric;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ExportFile, run, models, sentence_rules, precision, symmetric)

/// Version 1 recorded only how its text was split. Few sentences have more words than this.
SentenceRules rules_of_version_1(SentenceSplit split) { return {.split = split, .longest_line = 100}; }

TrainedModel read_exported(const fs::path& folder) {
  const fs::path path = folder / model_file;
  auto file = read_json_file<ExportFile>(path);
  if (read_json_file<int>(path, "format") == 1) {
    file.models = {"entities"};
    if (read_json_file<bool>(path, "relations")) file.models.emplace_back("relations");
    file.sentence_rules = rules_of_version_1(read_json_file<SentenceSplit>(path, "sentences"));
  }
  if (file.models.empty()) throw InputError(path.string() + " is damaged: it lists no models");
  TrainedModel model{file.run,
                     {},
                     file.sentence_rules,
                     file.precision,
                     other_numbers(read_json_file<nlohmann::json>(path)),
                     file.symmetric};
  for (const std::string& task : file.models) model.models.push_back({task, folder / task});
  return model;
}

TrainedModel read_run_model(const fs::path& folder) {
  const std::optional<RunInfo> info = read_run_info(folder);
  const std::string run = folder.filename();
  if (!info || info->labellers.empty()) throw InputError(std::format("run {} has no trained model", run));
  const Config config = read_run_request(folder).config;
  const auto model_of = [&](const std::string& id) {
    const fs::path labeller = labeller_folder(folder.parent_path().parent_path(), id);
    if (!fs::exists(labeller / "model/labeller.json")) {  // the last of a model's files to be written
      throw InputError(
          std::format("run {} has no trained model: its training has not finished, or its labellers "
                      "were removed",
                      run));
    }
    return labeller / "model";
  };
  TrainedModel model{
      .run = run,
      .sentence_rules = info->sentence_rules.longest_line > 0 ? info->sentence_rules
                                                              : rules_of_version_1(config.data.sentences),
      .precision = config.compute.prediction == "auto" ? config.compute.precision : config.compute.prediction,
      .decoding = decoding_of(config),
      .symmetric = config.data.symmetric};
  const std::vector<ModelConfig> configs = models_of(config);
  std::vector<std::string> ids = read_scored_labellers(folder);
  if (ids.empty()) ids = info->labellers;
  for (std::size_t i = 0; i < ids.size(); ++i) model.models.push_back({configs.at(i).task, model_of(ids[i])});
  return model;
}

}  // namespace

bool TrainedModel::finds(Task task) const {
  return std::ranges::any_of(models, [&](const ModelFolder& model) {
    // A joint model whose corpus had no relations lists none on its card.
    if (task == Task::relations && own_task(model.task) == Task::end_to_end)
      return !read_json_file<Labels>(model.path / "labeller.json", "types").empty();
    return serves(model.task, task);
  });
}

void TrainedModel::require_relations() const {
  if (!finds(Task::relations))
    throw InputError("this model finds no relations, so it has nothing to add to given entities");
}

TrainedModel read_trained_model(const fs::path& folder) {
  TrainedModel model = fs::exists(folder / model_file) ? read_exported(folder) : read_run_model(folder);
  for (const ModelFolder& one : model.models) {
    if (!fs::is_directory(one.path))
      throw InputError(std::format("the model's folder {} is missing", one.path.string()));
  }
  return model;
}

fs::path find_model_folder(const std::string& reference, const fs::path& results) {
  if (fs::exists(fs::path(reference) / model_file)) return reference;
  const Database database(results);
  if (fs::is_directory(reference) && database.find(reference).empty()) {
    throw InputError(std::format("{} has no {}, so it is no exported model, and no run has that name",
                                 reference, model_file));
  }
  return run_folder(results, database.run(reference).id);
}

void export_model(const TrainedModel& model, const fs::path& folder,
                  const std::function<void(const fs::path&)>& check) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw InputError(std::format("{} exists already; export to a new or empty folder", folder.string()));
  }
  const fs::path target = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
  const fs::path temporary = std::format("{}.{:08x}.tmp", target.string(), std::random_device()());
  ExportFile file{model.run, {}, model.sentence_rules, model.precision, model.symmetric};
  for (const ModelFolder& one : model.models) file.models.push_back(one.task);
  nlohmann::json json = file;
  json.update(nlohmann::json(model.decoding));
  try {
    write_json_file(temporary / model_file, json);
    for (const ModelFolder& one : model.models)
      fs::copy(one.path, temporary / one.task, fs::copy_options::recursive);
    if (check) check(temporary);
    fs::rename(temporary, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(temporary, ignored);
    throw;
  }
}

}  // namespace kdlab
