#include "framework/store/predictions_file.h"

#include <algorithm>

#include "datasets/official_layout.h"
#include "framework/store/json_file.h"
#include "framework/store/run_folder.h"
#include "framework/store/stored_sentences.h"

namespace kdlab {

namespace {

std::filesystem::path predictions_file(const std::filesystem::path& run_folder, const std::string& split,
                                       Task task) {
  return run_folder / "scores" / std::format("{}-{}.json", split, static_cast<int>(task));
}

}  // namespace

void to_json(nlohmann::json& json, const Predictions& predictions) {
  const EvaluationSet& set = predictions.set;
  json = {{"split", set.split},
          {"scenario", set.task},
          {"official_layout", set.official_layout},
          {"symmetric", set.symmetric},
          {"gold", store_gold(set.gold)},
          {"predicted", store_predicted(predictions.predicted)}};
}

void from_json(const nlohmann::json& json, Predictions& predictions) {
  EvaluationSet& set =
      predictions.set = {json.at("split"), json.at("scenario"), restore_gold(json.at("gold"))};
  set.official_layout = json.value("official_layout", is_from_official_layout(set.gold));
  set.symmetric = json.value("symmetric", Labels());
  predictions.predicted = restore_predicted(json.at("predicted"), set.gold);
}

void write_predictions(const std::filesystem::path& run_folder, const EvaluationSet& set,
                       Documents predicted) {
  write_submission(submission_folder(run_folder), set, predicted);
  write_json_file(predictions_file(run_folder, set.split, set.task),
                  predictions_for(set, std::move(predicted)));
}

void remove_predictions(const std::filesystem::path& run_folder, const std::string& split) {
  for (const Task task : all_tasks) std::filesystem::remove(predictions_file(run_folder, split, task));
  std::filesystem::remove_all(submission_folder(run_folder) / split);
}

std::vector<Predictions> read_predictions(const std::filesystem::path& run_folder) {
  std::vector<Predictions> all;
  std::error_code none_written;
  for (const auto& entry : std::filesystem::directory_iterator(run_folder / "scores", none_written)) {
    if (entry.path().extension() == ".json") all.push_back(read_json_file<Predictions>(entry));
  }
  std::ranges::sort(all, {}, [](const Predictions& p) { return std::tie(p.set.split, p.set.task); });
  return all;
}

bool is_from_official_layout(const Documents& gold) {
  return std::ranges::any_of(gold, [](const Document& document) { return !document.source.empty(); });
}

}  // namespace kdlab
