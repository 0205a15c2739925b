#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>
#include <thread>

#include "datasets/io/files.h"
#include "tests/support/background.h"
#include "tests/support/child.h"
#include "tests/support/stored_runs.h"
#include "tests/support/support.h"

namespace kdlab::run_tests {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using nlohmann::json;
using Words = std::vector<std::string>;

std::vector<json> json_lines(const test::CommandOutput& output) {
  INFO(output.err);
  REQUIRE(output.status == 0);
  std::vector<json> lines;
  std::istringstream text(output.out);
  for (std::string line; std::getline(text, line);) lines.push_back(json::parse(line));
  return lines;
}

struct Study {
  Study() { test::need_worker(); }

  test::TempDir dir;
  fs::path results = dir / "results";
  // smoke.toml cut short, saving often. It keeps its last relation checkpoint, as none would be better than
  // the first.
  std::string brief = dir.write("brief.toml", R"(extends = "smoke"
    compute = {checkpoint_seconds = 0.05, threads = 1}
    entities = {steps = 40, evaluations = 2}
    relations = {steps = 30, evaluations = 2, select = "last", none_bias_given = -4})");

  test::CommandOutput kdlab(Words words) const {
    words.insert(words.end(), {"--results", results});
    return test::run_kdlab(words);
  }

  /// Starts kdlab, which writes all its output to the file `log`.
  test::Child start(Words words, const std::string& log) const {
    words.insert(words.begin(), {test::binary_path("kdlab"), "--results", results});
    dir.write(log, "");
    return test::Child([&] {
      const int file = open((dir / log).c_str(), O_WRONLY | O_APPEND);
      if (file < 0 || dup2(file, STDOUT_FILENO) < 0 || dup2(file, STDERR_FILENO) < 0) return;
      std::vector<char*> arguments(words.size() + 1);
      std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
      execv(arguments[0], arguments.data());
      throw std::runtime_error("cannot start kdlab");
    });
  }

  /// The hashes of all weights and predictions, by file.
  std::map<std::string, std::string> outputs() const {
    std::map<std::string, std::string> hashes;
    for (const fs::path& file : fs::recursive_directory_iterator(results)) {
      if (file.filename() == "model.safetensors" || file.extension() == ".ann" ||
          file.parent_path().filename() == "scores") {
        hashes[file.lexically_relative(results)] = sha256(read_file(file));
      }
    }
    return hashes;
  }
};

TEST_CASE_METHOD(Study, "run: the baseline has its published scores") {
  test::official_corpus();
  const json line = json_lines(kdlab({"run", "baseline", "--json"})).at(0);
  const json& testing = line["scores"]["testing"];
  CHECK_THAT(testing["scenario1"]["f1"].get<double>(), WithinAbs(0.23201, 1e-5));
  CHECK_THAT(testing["scenario2"]["f1"].get<double>(), WithinAbs(0.30602, 1e-5));
  CHECK_THAT(testing["scenario3"]["f1"].get<double>(), WithinAbs(0.03275, 1e-5));
  CHECK(exists(fs::path(line["submission"].get<std::string>()) / "testing/run1/scenario1-main/output.ann"));
  const auto again = kdlab({"run", "baseline"});
  CHECK_THAT(again.out, ContainsSubstring("0.232") && ContainsSubstring("IXA"));
  CHECK_THAT(again.err, ContainsSubstring("has finished before") && ContainsSubstring("kdlab report"));
}

TEST_CASE_METHOD(Study, "run: smoke learns, and scoring testing later retrains nothing") {
  const json first = json_lines(kdlab({"run", "smoke", "--develop-only", "--json"})).at(0);
  CHECK_FALSE(first["scores"].contains("testing"));
  const auto later = kdlab({"run", "smoke", "--json"});
  const json second = json_lines(later).at(0);
  CHECK_THAT(later.err, !ContainsSubstring("loss"));
  CHECK(second["run"] == first["run"]);
  CHECK(second["scores"]["develop"] == first["scores"]["develop"]);
  CHECK(second["scores"]["testing"]["scenario2"]["f1"] > 0.4);
  CHECK(second["scores"]["testing"]["scenario3"]["f1"] > 0);
  CHECK(json_lines(kdlab({"run", "smoke", "--json"})).at(0) == second);
  const auto strict = kdlab({"run", "smoke", "--json", "--set", "entities.min_confidence=0.9"});
  CHECK_THAT(strict.err, !ContainsSubstring("loss"));
  CHECK(json_lines(strict).at(0)["scores"]["testing"]["scenario2"]["recall"] <
        second["scores"]["testing"]["scenario2"]["recall"]);
}

TEST_CASE_METHOD(Study, "run: its first stages stay and go with a run that has develop_epochs") {
  const std::string staged = dir.write("staged.toml", R"(extends = "brief.toml"
    train_on_develop = true
    develop_epochs = 1
    entities.select = "last")");
  const std::string run = json_lines(kdlab({"run", staged, "--json"})).at(0)["run"];
  CHECK(json_lines(kdlab({"runs", "show", run, "--json"})).at(0)["labellers"].size() == 2);
  CHECK(kdlab({"export", run, dir / "model"}).status == 0);
  CHECK(json_lines(kdlab({"runs", "prune", "--json"})).at(0)["labellers"] == 0);
  CHECK(json_lines(kdlab({"runs", "delete", run, "--json"})).at(0)["labellers"] == 4);
  CHECK(kdlab({"run", staged, "--set", "entities.learning_rate=1e30"}).status == 1);
  CHECK(json_lines(kdlab({"runs", "list", "--json"})).at(0)["status"] == "diverged");
}

TEST_CASE_METHOD(Study, "run: edited data gives a new run") {
  const auto annotate = [&](const std::string& split, const std::string& label) {
    dir.write("corpus/" + split + "/a.txt", "Asma leve.\n");
    dir.write("corpus/" + split + "/a.ann", "T1\t" + label + " 0 4\tAsma\n");
  };
  for (const char* split : {"train", "dev", "test"}) annotate(split, "Illness");
  const Words words = {"run", "baseline", "--json", "--set", "data.corpus=" + (dir / "corpus").string()};
  CHECK(json_lines(kdlab(words)).at(0)["scores"]["testing"]["scenario2"]["f1"] == 1);
  CHECK_THAT(kdlab({"report"}).out, ContainsSubstring("also in training or develop: 1."));
  annotate("train", "Other");
  CHECK(json_lines(kdlab(words)).at(0)["scores"]["testing"]["scenario2"]["f1"] == 0);
}

TEST_CASE_METHOD(Study,
                 "run: a dry run prints a config that means the same, and a bad one leaves nothing behind") {
  const auto dry = test::run_kdlab({"run", brief, "--dry-run", "--seeds", "4", "2", "--results", results});
  CHECK_THAT(dry.out, ContainsSubstring("seeds = [4, 2]") && ContainsSubstring("steps = 40"));
  CHECK(test::run_kdlab({"run", dir.write("again.toml", dry.out), "--dry-run"}).out == dry.out);
  CHECK(test::run_kdlab({"run", brief, "--set", "entities.step=1", "--results", results}).status == 2);
  CHECK_FALSE(exists(results));
}

TEST_CASE_METHOD(Study, "run: divergence is recorded, and fails the command") {
  const auto output =
      kdlab({"run", brief, "--set", "entities.learning_rate=1e30", "--set", "entities.clip_norm=0"});
  CHECK(output.status == 1);
  CHECK(json_lines(kdlab({"runs", "list", "--json"})).at(0)["status"] == "diverged");
}

TEST_CASE_METHOD(Study, "run: Ctrl-C saves, and says how to go on") {
  test::Child child = start({"run", brief, "--set", "entities.steps=100000"}, "log");
  REQUIRE(test::eventually([&] {
    const std::vector<Run> runs = Database(results).runs();
    return !runs.empty() && !read_run_labellers(run_folder(results, runs[0].id)).empty();
  }));
  CHECK(Database(results).run("brief").status == Status::running);
  CHECK(child.end(SIGINT) == 1);
  CHECK_THAT(read_file(dir / "log"), ContainsSubstring("same command again"));
  const Run run = Database(results).run("brief");
  CHECK(run.status == Status::interrupted);
  CHECK(exists(labeller_folder(results, Database(results).labellers(run.id).at(0).id) / "last.safetensors"));

  resize_file(labeller_folder(results, Database(results).labellers(run.id).at(0).id) / "last.safetensors",
              100);
  CHECK_THAT(kdlab({"run", brief, "--set", "entities.steps=100000"}).err,
             ContainsSubstring("damaged; `kdlab run --fresh`"));
}

TEST_CASE_METHOD(Study, "run: an interrupted --fresh still holds for the seeds that it did not reach") {
  const Words words = {"run", brief, "--develop-only", "--seeds", "1", "2"};
  REQUIRE(kdlab(words).status == 0);
  Words fresh = words;
  fresh.emplace_back("--fresh");
  test::Child child = start(fresh, "log");
  REQUIRE(test::eventually([&] { return read_file(dir / "log").find("loss") != std::string::npos; }));
  child.end(SIGINT);
  const std::string first = Database(results).runs().at(0).id;
  CHECK(Database(results).run(first).score("develop", metric_named("entities")) != nullptr);
  CHECK(test::run_kdlab({"predict", first, "-", "--results", results}, "Asma leve.\n").status == 0);
  REQUIRE_THAT(read_file(dir / "log"), ContainsSubstring("same command again"));
  CHECK_THAT(kdlab({"run", brief, "--develop-only", "--seeds", "2"}).err,
             !ContainsSubstring("has finished before"));
}

TEST_CASE_METHOD(Study,
                 "run: --fresh leaves another run's weights alone, and a failed export leaves nothing") {
  const auto labeller_of = [&](const Words& words) {
    const std::string run = json_lines(kdlab(words)).at(0)["run"];
    return labeller_folder(results, Database(results).labellers(run).at(0).id) / "model/model.safetensors";
  };
  const fs::path weights = labeller_of({"run", brief, "--develop-only", "--json"});
  const auto written = last_write_time(weights);
  const fs::path others =
      labeller_of({"run", brief, "--develop-only", "--json", "--fresh", "--set", "name=other"});
  CHECK((others != weights && last_write_time(weights) == written));
  CHECK(labeller_of({"run", brief, "--json", "--set", "name=other"}) == others);

  fs::create_directory(dir / "exports");
  test::Background exporting(
      {test::binary_path("kdlab"), "export", "brief", dir / "exports/model", "--results", results});
  test::wait_until("export has begun", [&] { return !fs::is_empty(dir / "exports"); });
  exporting.process.signal(SIGTERM);
  exporting.process.wait();
  fs::remove_all(dir / "exports/model");  // in case it had finished
  CHECK(fs::is_empty(dir / "exports"));

  resize_file(weights, file_size(weights) - 1);
  CHECK(kdlab({"export", "brief", dir / "exports/model"}).status == 2);
  CHECK(fs::is_empty(dir / "exports"));
}

TEST_CASE_METHOD(Study, "run: an empty config is refused") {
  CHECK_THAT(kdlab({"run", dir.write("empty.toml", "# nothing\n"), "--dry-run"}).err,
             ContainsSubstring("sets no key"));
}

TEST_CASE_METHOD(Study, "run: asking more of a pruned run keeps its scores") {
  const json before = json_lines(kdlab({"run", brief, "--develop-only", "--json"})).at(0);
  REQUIRE(kdlab({"runs", "prune", "--all"}).status == 0);
  CHECK_THAT(kdlab({"run", brief}).err, ContainsSubstring("was pruned"));
  CHECK(json_lines(kdlab({"runs", "list", "--json"})).at(0)["scores"] == before["scores"]);
}

TEST_CASE_METHOD(Study, "run: the same command started twice trains once") {
  test::Child one = start({"run", brief, "--develop-only"}, "one");
  test::Child two = start({"run", brief, "--develop-only"}, "two");
  CHECK(one.wait() == 0);
  CHECK(two.wait() == 0);
  const auto trained = [&](const char* log) {
    return read_file(dir / log).find("loss") != std::string::npos;
  };
  CHECK(trained("one") != trained("two"));
  CHECK(Database(results).runs().size() == 1);
}

// KDLAB_TEST_KILLS sets the number of kills.
TEST_CASE_METHOD(Study, "run: SIGKILL at random moments changes no weight and no prediction") {
  const char* setting = std::getenv("KDLAB_TEST_KILLS");
  const int wanted = setting ? std::stoi(setting) : 3;
  const Words words = {"run", brief};
  const auto begin = std::chrono::steady_clock::now();
  REQUIRE(start(words, "log").wait() == 0);
  const auto whole = std::chrono::steady_clock::now() - begin;
  const auto undisturbed = outputs();
  REQUIRE(undisturbed.size() == 2 + 6 + 6);
  std::mt19937 random(1);
  std::uniform_real_distribution share(0.0, 0.6);
  // A run that gets to its end before all the kills are spent is checked, and started anew.
  for (int kills = 0; kills < wanted;) {
    fs::remove_all(results);
    for (; kills < wanted; ++kills) {
      test::Child child = start(words, "log");
      std::this_thread::sleep_for(whole * share(random));
      const int status = child.end(SIGKILL);
      if (status == 0) break;
      INFO(read_file(dir / "log"));
      REQUIRE(status == 128 + SIGKILL);
    }
    REQUIRE(start(words, "log").wait() == 0);
    CHECK(outputs() == undisturbed);
    CHECK(Database(results).run("brief").scores.size() == 2 * all_metrics().size());
    CHECK(SQLite::Database(results / "results.sqlite").execAndGet("PRAGMA integrity_check").getString() ==
          "ok");
  }
}

TEST_CASE_METHOD(Study, "runs: list, show, prune and delete") {
  {
    Database database(results, Database::Access::write);
    for (const int seed : {1, 2}) test::store_run(database, test::request_named("pair", seed), {"e", "r"});
    RunRequest best = test::request_named("best", 2);
    best.config.entities.training.learning_rate = 1e-4;
    test::store_run(database, best, {"e", "other"});
  }
  const auto names = [&](Words options) {
    options.insert(options.begin(), {"runs", "list", "--json"});
    Words found;
    for (const json& line : json_lines(kdlab(options))) found.push_back(line["name"]);
    return found;
  };
  CHECK(names({}) == Words{"pair", "pair", "best"});
  CHECK(names({"--sort", "develop1"}) == Words{"best", "pair", "pair"});
  CHECK(names({"--limit", "1"}) == Words{"pair", "pair"});
  CHECK(names({"--where", "entities.learning_rate=0.00010"}) == Words{"best"});
  CHECK(names({"--status", "failed"}).empty());
  CHECK(kdlab({"runs", "list", "--where", "entities.rate=1"}).status == 2);
  CHECK_THAT(kdlab({"runs", "list"}).out,
             ContainsSubstring("mean of 2") && ContainsSubstring("0.750") && ContainsSubstring("0.354"));
  CHECK(json_lines(kdlab({"runs", "show", "best", "--json"})).at(0)["labellers"][1]["id"] == "other");

  CHECK(json_lines(kdlab({"runs", "prune", "--json"})).at(0)["labellers"] == 0);
  CHECK(json_lines(kdlab({"runs", "prune", "--all", "--keep", "pair", "--json"})).at(0)["labellers"] == 1);
  const std::vector<json> listed = json_lines(kdlab({"runs", "list", "--json"}));
  CHECK((listed.at(0)["has_model"] == true && listed.at(2)["has_model"] == false));
  CHECK_THAT(kdlab({"runs", "show", "best"}).out, ContainsSubstring("Pruned") && ContainsSubstring("1.000"));
  CHECK(kdlab({"runs", "delete", "pair"}).status == 2);
  CHECK(kdlab({"runs", "delete", "best", "unknown"}).status == 2);
  CHECK(kdlab({"runs", "delete", "pair", "--all"}).status == 0);
  CHECK(names({}) == Words{"best"});
  CHECK(exists(labeller_folder(results, "e")));
}

}  // namespace
}  // namespace kdlab::run_tests
