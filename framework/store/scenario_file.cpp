#include "framework/store/scenario_file.h"

#include "framework/store/json_file.h"
#include "framework/store/run_folder.h"

namespace kdlab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, correct, incorrect, partial, spurious, missing, exact)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabelCounts, sentence, relation, label, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScenarioFile, split, scenario, gold_hash, gold, predicted, counts)

void to_json(nlohmann::json& json, const Span& span) { json = {span.start, span.end}; }
void from_json(const nlohmann::json& json, Span& span) { span = {json.at(0), json.at(1)}; }
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entity, label, spans, id, confidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relation, label, head, tail, confidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sentence, text, entities, relations, source, language, crossing)

std::string stored_form(const Sentence& sentence) {
  // A source comes from a file's name, which need not be UTF-8.
  return nlohmann::json(sentence).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Sentence stored_sentence(const std::string& json) { return nlohmann::json::parse(json).get<Sentence>(); }

void write_scenario(const std::filesystem::path& run_folder, const Scenario& scenario,
                    const Sentences& predicted) {
  write_submission(submission_folder(run_folder), scenario, predicted);
  ScenarioFile file{.split = scenario.split, .scenario = scenario.number};
  Sentences scored;
  std::vector<int> scored_index;
  for (size_t i = 0; i < scenario.gold.size(); ++i) {
    const Sentence& gold = scenario.gold[i];
    scored_index.push_back(scored.size());
    if (!is_scored(scenario, gold)) continue;
    scored.push_back(gold);
    file.gold.push_back(stored_form(gold));
    file.predicted.push_back(
        stored_form({.entities = predicted.at(i).entities, .relations = predicted[i].relations}));
  }
  file.gold_hash = hash_sentences(scored);
  file.counts = score_scenario(scenario, predicted).rows;
  for (LabelCounts& row : file.counts) row.sentence = scored_index[row.sentence];
  write_json_file(run_folder / "scores" / std::format("{}-{}.json", scenario.split, scenario.number), file);
}

std::vector<ScenarioFile> read_scenario_files(const std::filesystem::path& run_folder) {
  std::vector<ScenarioFile> files;
  std::error_code none_written;
  for (const auto& entry : std::filesystem::directory_iterator(run_folder / "scores", none_written)) {
    if (entry.path().extension() == ".json") files.push_back(read_json_file<ScenarioFile>(entry));
  }
  return files;
}

}  // namespace kdlab
