// `kdlab sweep` with the real worker, on this machine and on Slurm.

#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/launch/launcher.h"
#include "framework/store/database.h"
#include "framework/store/run_folder.h"
#include "tests/framework/sweep/slurm_cluster.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

std::string grid_config(int relation_steps) {
  return std::format(R"(extends = "smoke.toml"
entities.steps = 100
relations = {{ steps = {}, evaluations = 10 }}
compute.threads = 1
sweep = {{ sampler = "grid", parameters.relations.learning_rate = [3e-3, 5e-3] }}
slurm = {{ partition = "tests", time = "10:00", cpus = 1, poll_seconds = 0.2 }}
)",
                     relation_steps);
}

nlohmann::json json_of(const std::vector<std::string>& arguments) {
  const test::CommandOutput output = test::run_kdlab(arguments);
  INFO(output.err);
  REQUIRE(output.status == 0);
  return nlohmann::json::parse(output.out);
}

/// By labeller, when its record was last written.
std::map<std::string, fs::file_time_type> record_times(const fs::path& results) {
  std::map<std::string, fs::file_time_type> times;
  for (const auto& labeller : fs::directory_iterator(results / "labellers")) {
    times[labeller.path().filename()] = last_write_time(labeller.path() / "record.json");
  }
  return times;
}

TEST_CASE("trials share their entity labeller and leave the test set alone, and the winner runs untrained") {
  test::need_worker();
  const test::TempDir folder;
  const fs::path results = folder / "results";
  const std::vector<std::string> sweep = {
      "sweep", folder.write("a.toml", grid_config(40)), "--results", results, "--jobs", "2", "--json"};
  const nlohmann::json summary = json_of(sweep);
  REQUIRE(summary["trials"].size() == 2);
  CHECK(summary["trials"][0]["score"] >= summary["trials"][1]["score"]);
  const auto trained = record_times(results);
  CHECK(trained.size() == 3);
  for (const Run& run : Database(results).runs()) {
    CHECK(run.status == Status::finished);
    CHECK_FALSE(run.score("testing", metric_named("scenario1")));
  }

  CHECK(json_of(sweep) == summary);
  const nlohmann::json winner = json_of({"run", summary["winner"], "--results", results, "--json"});
  CHECK(winner["scores"]["develop"]["scenario1"]["f1"] == summary["trials"][0]["score"]);
  CHECK(record_times(results) == trained);
}

/// Waits for a Slurm task that is in the middle of training relations, and returns its name.
std::string task_in_training(const fs::path& results, const std::string& run) {
  const fs::path folder = run_folder(results, run);
  test::wait_until("relations are being trained", [&] {
    const auto labellers = read_run_info(folder).value_or(RunInfo()).labellers;
    const auto record =
        labellers.size() < 2 ? std::nullopt : read_labeller_record(labeller_folder(results, labellers[1]));
    return record && !record->curve.empty();
  });
  return read_file(folder / "slurm.task");
}

TEST_CASE("a Slurm sweep with a cancelled task, a requeued one and a killed launcher equals the local one") {
  test::need_worker();
  const test::TempDir folder;
  const std::string config = folder.write("a.toml", grid_config(600));
  const test::SlurmCluster cluster;
  const nlohmann::json local =
      json_of({"sweep", config, "--results", folder / "local", "--jobs", "2", "--json"});
  REQUIRE(local["trials"][1]["score"] > 0);
  const std::array<std::string, 2> runs = {local["trials"][0]["runs"][0], local["trials"][1]["runs"][0]};

  const fs::path results = folder / "it's on $slurm %j";
  const std::vector<std::string> command = {
      test::binary_path("kdlab"), "sweep", config, "--results", results, "--slurm", "--json"};
  test::Background first(command);
  test::wait_until("both tasks are submitted", [&] {
    if (first.process.status()) FAIL(first.err.content());
    return std::ranges::all_of(runs,
                               [&](auto& run) { return exists(run_folder(results, run) / "slurm.task"); });
  });
  first.process.signal(SIGKILL);
  first.process.wait();

  test::Background second(command);
  test::wait_until("the launcher is attached",
                   [&] { return second.err.content().find("Attached") != std::string::npos; });
  CHECK(capture({"scancel", task_in_training(results, runs[0])}).status == 0);
  CHECK(capture({"scontrol", "requeue", task_in_training(results, runs[1])}).status == 0);
  const int status = second.process.wait();
  INFO(second.err.content());
  REQUIRE(status == 0);
  CHECK_THAT(second.err.content(), ContainsSubstring("(CANCELLED); submitting it again"));

  CHECK(nlohmann::json::parse(second.out.content())["trials"] == local["trials"]);
  for (const std::string& run : runs) {
    CHECK_THAT(read_file(run_folder(results, run) / "worker.log"), ContainsSubstring("interrupted"));
    const auto there = Database(results).labellers(run).at(1).curve;
    const auto here = Database(folder / "local").labellers(run).at(1).curve;
    CHECK(std::ranges::equal(there, here, {}, &CurvePoint::loss, &CurvePoint::loss));
  }
}

TEST_CASE("Slurm runs seeds, stops a task, and passes on the messages of sbatch and the worker") {
  test::need_worker();
  const test::TempDir folder;
  const test::SlurmCluster cluster;
  std::vector<std::string> run = {"run",       "baseline",         "--set",   "data.corpus=sample",
                                  "--results", folder / "results", "--seeds", "1",
                                  "2",         "--slurm",          "--set",   "slurm.poll_seconds=0.2"};
  CHECK_THAT(test::run_kdlab(run).err, ContainsSubstring("sbatch failed") && ContainsSubstring("partition"));
  run.insert(run.end(), {"--set", "slurm.partition=tests"});
  CHECK(test::run_kdlab(run).status == 0);
  CHECK(std::ranges::count(Database(folder / "results").runs(), Status::finished, &Run::status) == 2);

  const auto launcher = slurm_launcher({.partition = "tests", .concurrency = 1, .poll_seconds = 0.2});
  const std::vector<fs::path> unprepared = {folder / "first", folder / "second"};
  for (const fs::path& path : unprepared) create_directory(path);
  launcher->start(unprepared);
  launcher->stop(unprepared[1]);
  std::map<fs::path, WorkerOutcome> ended;
  test::wait_until("both have ended", [&] {
    for (const WorkerOutcome& outcome : launcher->poll()) ended[outcome.folder] = outcome;
    return ended.size() == 2;
  });
  CHECK(ended[unprepared[0]].ending == Ending::refused);
  CHECK_THAT(ended[unprepared[0]].message, ContainsSubstring("cannot read"));
  CHECK(ended[unprepared[1]].ending == Ending::stopped);
}

}  // namespace
}  // namespace kdlab
