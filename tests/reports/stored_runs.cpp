#include "tests/reports/stored_runs.h"

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "datasets/io/files.h"
#include "framework/store/database.h"
#include "framework/store/predictions_file.h"

namespace kdlab::test {

Documents with_mistakes(Documents sentences, double chance, int seed) {
  std::mt19937 random(seed);
  const auto errs = [&] { return random() % 1000 < chance * 1000; };
  for (Document& sentence : sentences) {
    for (Entity& entity : sentence.entities) {
      if (errs()) entity.label = sentence.entities.front().label;
      if (errs() && entity.spans[0].end - entity.spans[0].start > 1) ++entity.spans[0].start;
    }
    std::erase_if(sentence.relations, [&](const Relation&) { return errs(); });
    for (Relation& relation : sentence.relations) {
      if (errs()) relation.label = sentence.relations.front().label;
    }
    std::erase_if(sentence.relations, std::mem_fn(&Relation::leaves_document));
  }
  return sentences;
}

const Corpus& sample_corpus() {
  static const Corpus corpus = load_corpus(source_path("datasets/sample"));
  return corpus;
}

std::string StoredRuns::add(const MadeRun& run, const Corpus& corpus) {
  RunRequest request{.inputs = {corpus.hash}, .sweep = run.sweep, .trial = run.trial};
  request.config.name = run.name;
  request.config.seed = run.seed;
  request.config.data.corpus = "sample";
  request.config.entities.training.dropout = run.mistakes;
  request.config = with_overrides(request.config, run.settings);
  const auto home = run_folder(folder.path(), request);
  prepare_run(home, request);
  const std::string id = home.filename();
  write_labeller_record(
      labeller_folder(folder.path(), id),
      {id, "entities", "iob", 30, {{10, 2, 0, 0, 0.2}, {20, 1, 0, 0, 0.6}, {30, 0.5, 0, 0, 0.5}}, 20});
  if (run.finished) {
    for (const EvaluationSet& set : corpus.sets) {
      write_predictions(home, set, with_mistakes(set.gold, run.mistakes, run.seed));
    }
  }
  write_run_info(home, {.data_hash = corpus.hash, .labellers = {id}, .finished = run.finished});
  return Database(folder.path(), Database::Access::write).record(home, Status::failed).id;
}

CommandOutput StoredRuns::kdlab(std::vector<std::string> arguments) const {
  arguments.insert(arguments.end(), {"--results", folder.path()});
  return run_kdlab(arguments);
}

std::string StoredRuns::out(const std::vector<std::string>& arguments) const {
  const CommandOutput output = kdlab(arguments);
  INFO(output.err);
  REQUIRE(output.status == 0);
  return output.out;
}

nlohmann::json StoredRuns::json(std::vector<std::string> arguments) const {
  arguments.emplace_back("--json");
  return nlohmann::json::parse(out(arguments));
}

void need_program(const std::string& name) {
  if (run_program({"sh", "-c", "command -v " + name}).status != 0) skip_without(name);
}

}  // namespace kdlab::test
