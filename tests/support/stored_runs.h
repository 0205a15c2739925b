#pragma once

// Runs made without a worker, for the tests of what stores and reads them.

#include "datasets/io/files.h"
#include "framework/store/database.h"
#include "framework/store/predictions_file.h"
#include "framework/store/run_folder.h"

namespace kdlab::test {

inline RunRequest request_named(const std::string& name, std::int64_t seed = 1) {
  return {.config = {.name = name, .seed = seed}, .inputs = {"data", "encoder"}};
}

/// An end-to-end set in the official layout, whose first sentence is not scored and whose second has two
/// entities and a relation.
inline EvaluationSet small_set(const std::string& split = "develop") {
  const Document scored{.text = U"El ñu tose.",
                        .entities = {{"Concept", {{3, 5}}, "T1"}, {"Action", {{6, 10}}, "T2"}},
                        .relations = {{"subject", 1, 0}},
                        .language = "es",
                        .source = "medline"};
  return {.split = split, .gold = {{.text = U"Nada."}, scored}, .official_layout = true};
}

/// Does in a prepared folder what a worker would. With an odd seed it finds one entity alone, for an F1 of
/// 0.5; with an even one, everything. Each labeller costs 10 seconds, and predicting 1.
inline void act_as_worker(const std::filesystem::path& folder,
                          const std::vector<std::string>& labellers = {"e"}) {
  const RunRequest request = read_run_request(folder);
  RunInfo info{.data_hash = request.inputs.data_hash,
               .encoder_commit = request.inputs.encoder_commit,
               .labellers = labellers};
  if (request.fresh) settle_generation(folder, 0);
  write_run_info(folder, info);
  for (const std::string& id : labellers) {
    const auto home = labeller_folder(folder / "../..", id);
    write_file(home / "model/weights", "weights");
    write_labeller_record(home, {.id = id,
                                 .task = id == labellers[0] ? "entities" : "relations",
                                 .curve = {{5, 0.7, 0.1, 0.2, 0.3}},
                                 .chosen_step = 5,
                                 .seconds = 10,
                                 .finished = true});
  }
  for (const std::string split : {"develop", "testing"}) {
    if (request.develop_only && split == "testing") continue;
    Documents predicted = small_set().gold;
    if (request.config.seed % 2 == 1) {
      predicted[1].entities.pop_back();
      predicted[1].relations.clear();
    }
    write_predictions(folder, small_set(split), predicted);
  }
  if (request.develop_only) remove_predictions(folder, "testing");
  info.prediction_seconds = 1;
  info.finished = true;
  write_run_info(folder, info);
}

inline Run store_run(Database& database, const RunRequest& request,
                     const std::vector<std::string>& labellers = {"e"}) {
  const auto folder = run_folder(database.results(), request);
  const Claim claim(folder);
  if (prepare_run(folder, request)) {
    database.record(folder, Status::running);
    act_as_worker(folder, labellers);
  }
  return database.record(folder, Status::failed);
}

}  // namespace kdlab::test
