// The sweep's decisions, with workers that are simulated so that their curves and timing are known.

#include "framework/sweep/sweep.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <format>
#include <set>
#include <sstream>

#include "datasets/io/files.h"
#include "framework/store/database.h"
#include "framework/store/predictions_file.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

/// Each poll is a quarter of a training, whose F1 is entities.warmup, plus 0.1 for seed 2.
/// entities.batch_size 13 fails and 14 diverges.
class SimulatedWorkers final : public Launcher {
 public:
  int slots() const override { return 2; }
  void start(const std::vector<std::filesystem::path>& folders) override {
    for (const auto& folder : folders) {
      quarters_[folder] = 0;
      started.push_back(*read_run_request(folder).trial);
    }
  }
  void stop(const std::filesystem::path& folder) override { stopped_.insert(folder); }
  bool interrupted() const override { return polls_left <= 0; }

  std::vector<WorkerOutcome> poll() override {
    --polls_left;
    std::vector<WorkerOutcome> ended;
    for (auto& [folder, quarters] : quarters_) {
      if (const auto ending = advance(folder, ++quarters))
        ended.push_back({folder, *ending, "out of memory"});
    }
    for (const WorkerOutcome& outcome : ended) quarters_.erase(outcome.folder);
    return ended;
  }

  std::vector<int> started;  // trial numbers
  int polls_left = 1000;

 private:
  std::optional<Ending> advance(const std::filesystem::path& folder, int quarters) {
    if (stopped_.contains(folder)) return Ending::stopped;
    if (interrupted()) return Ending::interrupted;
    const RunRequest request = read_run_request(folder);
    REQUIRE(request.develop_only);
    const TrainingConfig& training = request.config.entities.training;
    if (training.batch_size == 13) return Ending::failed;
    const double quality = training.warmup + (request.config.seed == 2 ? 0.1 : 0);
    LabellerRecord record{.id = folder.filename(),
                          .task = "entities",
                          .steps = 4,
                          .finished = quarters == 4,
                          .diverged = training.batch_size == 14};
    for (int step = 1; step <= quarters; ++step) record.curve.push_back({.step = step, .f1 = quality});
    write_labeller_record(labeller_folder(folder.parent_path().parent_path(), record.id), record);
    if (record.finished) write_scores(folder, quality);
    write_run_info(folder, {.data_hash = request.inputs.data_hash,
                            .encoder_commit = request.inputs.encoder_commit,
                            .labellers = {record.id},
                            .finished = record.finished});
    if (record.diverged) return Ending::failed;
    return record.finished ? std::optional(Ending::finished) : std::nullopt;
  }

  /// That share of the labels is right, which is then the F1.
  static void write_scores(const std::filesystem::path& folder, double quality) {
    const EvaluationSet set{"develop", Task::entities,
                            Documents(100, {U"tos", {{"Concept", {{0, 3}}, "T1"}}})};
    Documents predicted = set.gold;
    for (size_t i = std::lround(100 * quality); i < 100; ++i) predicted[i].entities[0].label = "Action";
    write_predictions(folder, set, predicted);
  }

  std::map<std::filesystem::path, int> quarters_;
  std::set<std::filesystem::path> stopped_;
};

struct SimulatedSweep {
  std::vector<Trial> run(const std::vector<std::string>& overrides = {}, int polls = 1000) {
    const auto file = folder.write("a.toml",
                                   "data.corpus = 'sample'\nencoder.model = 'tiny-random'\n"
                                   "[sweep]\nobjective = 'scenario2'\n" +
                                       table);
    plan.emplace(load_sweep_config(file, overrides));
    SimulatedWorkers workers;
    workers.polls_left = polls;
    std::ostringstream progress;
    std::vector<Trial> trials = run_sweep(*plan, folder.path(), workers, progress);
    started = workers.started;
    return trials;
  }

  std::string table;
  test::TempDir folder;
  std::optional<SweepPlan> plan;
  std::vector<int> started;
};

std::string statuses(const std::vector<Trial>& trials) {
  std::string text;
  for (const Trial& trial : trials)
    text += std::format("{}{}", text.empty() ? "" : " ", status_name(trial.status));
  return text;
}

TEST_CASE("a sweep outlasts failed and diverged trials, and a restart tries only the failed again") {
  SimulatedSweep sweep{"sampler = 'grid'\nparameters.entities.batch_size = [13, 14, 15]"};
  CHECK(statuses(sweep.run()) == "failed diverged finished");
  const auto trials = sweep.run();
  CHECK(statuses(trials) == "failed diverged finished");
  CHECK(trials[0].message == "out of memory");
  CHECK(sweep.started == std::vector{1});
}

TEST_CASE("a trial whose values do not go together fails alone") {
  SimulatedSweep sweep{
      "sampler = 'grid'\nparameters.entities.labeller = ['dictionary', 'iob']\n"
      "parameters.relations.start_from_entities = [true]"};
  CHECK(statuses(sweep.run()) == "failed finished");
}

TEST_CASE("a pruned trial is stopped, recorded and not started again") {
  const std::string pruner = GENERATE("median", "halving");
  SimulatedSweep sweep{
      "sampler = 'grid'\nreduction = 2\nparameters.entities.warmup = [0.4, 0.5, 0.6, 0.7, 0.1, 0.9]"};
  const auto trials = sweep.run({"sweep.pruner=" + pruner});
  CHECK(statuses(trials) == "finished finished finished finished pruned finished");
  CHECK(trials[4].message == "behind the others on entities after 25% of the steps");
  CHECK(Database(sweep.folder.path()).run(trials[4].runs[0]).status == Status::pruned);
  CHECK(statuses(sweep.run({"sweep.pruner=" + pruner})) == statuses(trials));
  CHECK(sweep.started.empty());
}

TEST_CASE("an interrupted sweep keeps its trials, and a larger budget carries it on") {
  SimulatedSweep sweep{"trials = 6\nrandom_trials = 2\nparameters.entities.warmup = {low = 0, high = 1}"};
  const auto before = sweep.run({}, 6);
  REQUIRE(statuses(before) == "finished finished interrupted interrupted");
  const auto after = sweep.run();
  CHECK(sweep.started == std::vector{3, 4, 5, 6});
  for (size_t i = 0; i < before.size(); ++i) CHECK(after[i].runs == before[i].runs);
  sweep.run({"sweep.trials=7"});
  CHECK(sweep.started == std::vector{7});
  sweep.run({"sweep.trials=1", "entities.dropout=0.2"});
  CHECK(sweep.started == std::vector{1});
}

TEST_CASE("a sweep maximises the metric that its corpus leads with, on one develop set") {
  const test::TempDir folder;
  std::string lines;
  for (int i = 0; i < 20; ++i) lines += std::format("w{} B-X\n\n", i);
  const std::string own = "data.corpus=" + folder.write("own.conll", lines).string();
  const auto file = folder.write("a.toml", "extends = 'smoke'\nsweep.parameters.entities.warmup = [0, 0.1]");
  const auto objective = [&](const std::vector<std::string>& overrides) {
    return SweepPlan(load_sweep_config(file, overrides)).objective().name;
  };
  CHECK(objective({}) == "scenario1");
  CHECK(objective({own}) == "entities");
  CHECK(objective({"sweep.objective=relations_given"}) == "relations_given");
  using Catch::Matchers::ContainsSubstring;
  CHECK_THAT(test::refusal([&] { objective({own, "sweep.objective=relations"}); }),
             ContainsSubstring("nothing to measure"));
  for (const std::string seeds : {"[1, 2]", "{low = 1, high = 9}"}) {
    CHECK_THAT(test::refusal([&] { objective({own, "sweep.parameters.data.split_seed=" + seeds}); }),
               ContainsSubstring("data.split_seed would score trials on different develop sets"));
  }
}

TEST_CASE("a time budget is spent once, and not on trials that all fail") {
  SimulatedSweep sweep{"parameters.entities.warmup = {low = 0, high = 1}"};
  CHECK(statuses(sweep.run({"sweep.minutes=1e-9"})) == "finished");
  CHECK(statuses(sweep.run({"sweep.minutes=1e-9"})) == "finished");
  CHECK(sweep.run({"sweep.minutes=60", "entities.batch_size=13"}).size() == 20);
}

TEST_CASE("a trial's score is the mean over its seeds, which the winner's config keeps") {
  SimulatedSweep sweep{"parameters.entities.warmup = [0.4]"};
  const Trial trial = sweep.run({"seeds=[1, 2]"}).at(0);
  CHECK(std::abs(*trial.score() - 0.45) < 1e-9);
  const Database database(sweep.folder.path());
  CHECK(database.run(trial.runs[0]).group == database.run(trial.runs[1]).group);
  const Experiment winner = load_experiment(sweep.plan->write_winner(sweep.folder.path(), trial));
  CHECK(winner.seeds == std::vector<std::int64_t>{1, 2});
  CHECK(winner.config.entities.training.warmup == 0.4);
}

}  // namespace
}  // namespace kdlab
