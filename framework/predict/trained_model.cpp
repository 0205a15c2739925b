#include "framework/predict/trained_model.h"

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

/// kdlab.json
struct ExportFile {
  std::string run;
  bool relations = false;
  std::string sentences;
  std::string precision;
  double min_confidence = 0;
  double none_bias_given = 0;
  double none_bias_predicted = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExportFile, run, relations, sentences, precision, min_confidence,
                                   none_bias_given, none_bias_predicted)

TrainedModel read_exported(const fs::path& folder) {
  const auto file = read_json_file<ExportFile>(folder / model_file);
  return {.run = file.run,
          .entities = folder / "entities",
          .relations = file.relations ? std::optional(folder / "relations") : std::nullopt,
          .sentences = sentence_split_named(file.sentences),
          .precision = file.precision,
          .min_confidence = file.min_confidence,
          .none_bias_given = file.none_bias_given,
          .none_bias_predicted = file.none_bias_predicted};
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
      .entities = model_of(info->labellers[0]),
      .sentences = config.data.sentences,
      .precision = config.compute.prediction == "auto" ? config.compute.precision : config.compute.prediction,
      .min_confidence = config.entities.min_confidence,
      .none_bias_given = config.relations.none_bias_given,
      .none_bias_predicted = config.relations.none_bias_predicted};
  if (info->labellers.size() > 1) model.relations = model_of(info->labellers[1]);
  return model;
}

}  // namespace

TrainedModel read_trained_model(const fs::path& folder) {
  TrainedModel model = fs::exists(folder / model_file) ? read_exported(folder) : read_run_model(folder);
  for (const fs::path& labeller : {model.entities, model.relations.value_or(model.entities)}) {
    if (!fs::is_directory(labeller))
      throw InputError(std::format("the model's folder {} is missing", labeller.string()));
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

void export_model(const TrainedModel& model, const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw InputError(std::format("{} exists already; export to a new or empty folder", folder.string()));
  }
  const fs::path target = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
  const fs::path temporary = std::format("{}.{:08x}.tmp", target.string(), std::random_device()());
  const ExportFile file{model.run,
                        model.relations.has_value(),
                        model.sentences == SentenceSplit::lines ? "lines" : "running",
                        model.precision,
                        model.min_confidence,
                        model.none_bias_given,
                        model.none_bias_predicted};
  try {
    write_json_file(temporary / model_file, file);
    fs::copy(model.entities, temporary / "entities", fs::copy_options::recursive);
    if (model.relations) fs::copy(*model.relations, temporary / "relations", fs::copy_options::recursive);
    fs::rename(temporary, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(temporary, ignored);
    throw;
  }
}

}  // namespace kdlab
