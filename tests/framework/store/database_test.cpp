#include "framework/store/database.h"

#include <SQLiteCpp/SQLiteCpp.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <list>
#include <nlohmann/json.hpp>

#include "datasets/io/input_error.h"
#include "framework/config/signature.h"
#include "framework/store/housekeeping.h"
#include "framework/store/run_json.h"
#include "framework/store/stored_sentences.h"
#include "tests/support/child.h"
#include "tests/support/documents.h"
#include "tests/support/stored_runs.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using test::request_named;
using test::store_run;

struct Results {
  test::TempDir dir;
  std::filesystem::path path = dir / "results";
  Database database{path, Database::Access::write};

  SQLite::Database plain() const { return {path / "results.sqlite", SQLite::OPEN_READWRITE}; }
  double number(const std::string& query) const { return plain().execAndGet(query).getDouble(); }
};

TEST_CASE_METHOD(Results, "a run comes back from the database alone") {
  const RunRequest request = request_named("it's; \"ñ\"");
  const std::string id = store_run(database, request, {"e", "r"}).id;
  remove_all(path / "runs");
  remove_all(path / "labellers");
  const Database reader(path);
  const Run run = reader.run(request.config.name);
  CHECK(run.status == Status::finished);
  CHECK(run.seconds == 21);
  CHECK(run.data_hash == "data");
  CHECK_FALSE(run.trial);
  CHECK_FALSE(run.machine.empty());
  CHECK(run.score("testing", metric_named("scenario1"))->counts ==
        Counts{.correct = 1, .missing = 2, .exact = 1});
  CHECK(reader.config_text(id) == to_toml(request.config));
  CHECK(reader.settings(id).size() == settings_of({}).size());
  CHECK(reader.labellers(id).at(1).curve.at(0).f1 == 0.3);
  const Predictions predictions = reader.predictions(id, "develop", Task::end_to_end);
  CHECK(test::bare(predictions.set.gold) == test::bare({test::small_set().gold[1]}));
  for (const CountedScore& counted : score_predictions(predictions))
    CHECK(reader.counts(id, "develop", *counted.score.metric) == counted.rows);
  const auto json = nlohmann::json::parse(run_json(run, path, true));
  CHECK(json["name"] == request.config.name);
  CHECK(json["scores"]["testing"]["scenario1"]["f1"] == 0.5);
}

TEST_CASE_METHOD(Results, "seeds share a group and their gold, and the views agree with the scorer") {
  const Run one = store_run(database, request_named("a", 1));
  const Run two = store_run(database, request_named("a", 2));
  CHECK(one.id != two.id);
  CHECK(database.find(one.group).size() == 2);
  CHECK(database.run(two.id.substr(0, 8)).id == two.id);
  CHECK_THROWS_WITH(database.run("a"), ContainsSubstring(one.id) && ContainsSubstring(two.id));
  CHECK_THROWS_AS(database.run("%"), InputError);
  CHECK(number("SELECT count(*) FROM gold") == 1);
  CHECK(number("SELECT recall FROM scores WHERE seed = 1") == one.scores[0].counts.tally().recall());
  CHECK(number("SELECT f1 FROM group_scores WHERE n = 2") == 0.75);
  CHECK_THAT(number("SELECT f1_deviation FROM group_scores"), WithinAbs(std::sqrt(0.125), 1e-12));
  CHECK(number("SELECT avg(f1) FROM label_scores WHERE label = 'Action'") == 0.5);
  CHECK(number("SELECT count(*) FROM scores") == 4);
  CHECK(number("SELECT macro_f1 FROM metric_group_scores WHERE metric = 'relations'") == 0.5);
}

TEST_CASE("documents come back from their stored sentences, with cut entities and relations across") {
  Document document = test::random_document(5, 40);
  document.entities.push_back({"Cut", {{document.sentences[3].span.start, document.sentences[4].span.end}}});
  document.relations.push_back({"away", 0, Relation::elsewhere});
  const Documents gold{document, test::random_document(6, 2)};
  const Documents restored = restore_gold(store_gold(gold));
  CHECK(hash_documents(restored) == hash_documents(gold));
  CHECK(restored.at(0).sentences == document.sentences);
  CHECK(restored[0].name == document.name);
  const Documents predicted = restore_predicted(store_predicted(gold), restored);
  CHECK(total_of(score_documents(metric_named("entities"), gold, predicted)).tally().f1() == 1);
  CHECK(total_of(score_documents(metric_named("relations"), gold, predicted)).missing == 1);
}

TEST_CASE("a new key changes no id until it is set, and the language that steers reordering is in the id") {
  RunRequest request = request_named("a");
  CHECK_THAT(config_signature(request.config),
             !ContainsSubstring("symmetric") && !ContainsSubstring("language"));
  request.config.data.symmetric = {"r"};
  CHECK(run_folder("", request) != run_folder("", request_named("a")));

  Corpus corpus{.training = {{.text = U"tos seca", .language = "es"}}};
  Config config;
  const auto reading = [&](const char* language) {
    corpus.training[0].language = language;
    return inputs_of(config, corpus, "").reading;
  };
  CHECK((reading("es").empty() && reading("en").empty()));
  config.relations.training.reordered_copies = 1;
  CHECK(reading("es") != reading("en"));
}

TEST_CASE("other data, another encoder or another setting make another run; other threads do not") {
  const auto folder_with = [](const std::function<void(RunRequest&)>& change) {
    RunRequest request = request_named("a");
    change(request);
    return run_folder("results", request);
  };
  const auto plain = run_folder("results", request_named("a"));
  CHECK(folder_with([](RunRequest& r) { r.inputs.data_hash = "new"; }) != plain);
  CHECK(folder_with([](RunRequest& r) { r.inputs.encoder_commit = "new"; }) != plain);
  CHECK(folder_with([](RunRequest& r) { r.config.relations.none_bias_given = 1; }) != plain);
  CHECK(folder_with([](RunRequest& r) { r.trial = 0; }) != plain);
  CHECK(folder_with([](RunRequest& r) { r.config.compute.threads = 3; }) == plain);
}

TEST_CASE_METHOD(Results, "an interrupted further pass keeps the scores, and a moved corpus is followed") {
  RunRequest request = request_named("a");
  const auto folder = run_folder(path, request);
  store_run(database, request);
  request.config.data.corpus = "/moved";
  CHECK(store_run(database, request).corpus == "/moved");
  request.submission = true;
  REQUIRE(prepare_run(folder, request));
  CHECK(database.record(folder, Status::interrupted).scores.size() == 6);
  request.fresh = true;
  REQUIRE(prepare_run(folder, request));
  CHECK(database.record(folder, Status::interrupted).scores.size() == 6);
}

TEST_CASE_METHOD(Results, "a worker is needed only for what has not been done") {
  RunRequest request = request_named("a");
  const auto folder = run_folder(path, request);
  request.develop_only = true;
  CHECK(store_run(database, request).scores.size() == 3);
  CHECK_FALSE(prepare_run(folder, request));
  request.develop_only = false;
  CHECK(store_run(database, request).seconds == 12);
  request.develop_only = true;
  CHECK_FALSE(prepare_run(folder, request));
  request.fresh = true;
  const Run fresh = store_run(database, request);
  CHECK(fresh.seconds == 11);
  CHECK(fresh.scores.size() == 3);
  CHECK_FALSE(read_run_request(folder).fresh);
  request = request_named("a");
  request.submission = true;
  CHECK(prepare_run(folder, request));
  CHECK_THROWS_WITH(write_run_info(folder, {.data_hash = "edited", .encoder_commit = "encoder"}),
                    ContainsSubstring("changed"));
}

TEST_CASE_METHOD(Results, "results inside the corpus, which would become training data, are refused") {
  RunRequest request = request_named("a");
  request.config.data.corpus = canonical(dir.path());
  CHECK_THROWS_WITH(prepare_run(run_folder(path, request), request), ContainsSubstring("inside the corpus"));
}

TEST_CASE_METHOD(Results, "a killed run shows as interrupted, and its late result is stored") {
  const RunRequest request = request_named("a");
  const auto folder = run_folder(path, request);
  prepare_run(folder, request);
  {
    const Claim claim(folder);
    CHECK(database.record(folder, Status::running).status == Status::running);
  }
  CHECK(database.run("a").status == Status::interrupted);
  record_late_results(path);
  CHECK(number("SELECT status = 'interrupted' FROM runs") == 1);
  {
    const Claim claim = claim_as_worker(folder);
    CHECK(database.run("a").status == Status::running);
    test::act_as_worker(folder);
  }
  record_late_results(path);
  CHECK(database.run("a").scores.size() == 6);
}

TEST_CASE_METHOD(Results, "a diverged labeller marks its run") {
  const auto folder = run_folder(path, request_named("a"));
  prepare_run(folder, request_named("a"));
  write_run_info(folder, {.data_hash = "data", .encoder_commit = "encoder", .labellers = {"e", "r"}});
  write_labeller_record(labeller_folder(path, "e"),
                        {.id = "e", .task = "entities", .curve = {{1, std::nan("")}}, .diverged = true});
  const Run run = database.record(folder, Status::failed);
  CHECK(run.status == Status::diverged);
  CHECK(std::isnan(database.labellers(run.id).at(0).curve.at(0).loss));
}

TEST_CASE_METHOD(Results, "a newer or foreign database is refused untouched") {
  const auto file = path / "results.sqlite";
  SECTION("newer") { plain().exec("PRAGMA user_version = 99"); }
  SECTION("foreign") { plain().exec("PRAGMA user_version = 0; PRAGMA application_id = 0"); }
  SECTION("no database") { write_file(file, std::string(2000, 'x')); }
  const std::string before = read_file(file);
  CHECK_THROWS_AS(Database(path), InputError);
  CHECK_THROWS_AS(Database(path, Database::Access::write), InputError);
  CHECK(read_file(file) == before);
}

TEST_CASE("reading missing results creates nothing") {
  const test::TempDir dir;
  CHECK(record_late_results(dir / "none").empty());
  CHECK(Database(dir / "none").runs().empty());
  CHECK(is_empty(dir.path()));
}

TEST_CASE_METHOD(Results, "a reader undoes the transaction of a killed writer") {
  store_run(database, request_named("a"));
  test::Child writer([&] {
    SQLite::Database sql = plain();
    sql.exec(
        "PRAGMA cache_size = 1; BEGIN; DELETE FROM runs; INSERT INTO gold VALUES ('', 0, zeroblob(500000))");
    raise(SIGKILL);
  });
  writer.wait();
  REQUIRE(exists(path / "results.sqlite-journal"));
  CHECK(Database(path).runs().size() == 1);
}

TEST_CASE("eight writers lose no run, and readers see only whole ones") {
  const test::TempDir dir;
  constexpr int runs_each = 5;
  std::list<test::Child> children;
  for (int writer = 0; writer < 8; ++writer) {
    children.emplace_back([&] {
      Database database(dir.path(), Database::Access::write);
      const std::string name = std::to_string(writer);
      for (int seed = 0; seed < runs_each; ++seed) store_run(database, request_named(name, seed), {name});
    });
  }
  for (int reader = 0; reader < 2; ++reader) {
    children.emplace_back([&] {
      while (!exists(dir / "written")) {
        record_late_results(dir.path());
        const Database database(dir.path());
        for (const Run& run : database.runs()) {
          if (run.status != Status::finished) continue;
          if (run.scores.size() != 6 ||
              database.predictions(run.id, "testing", Task::end_to_end).predicted.size() != 1) {
            throw std::runtime_error("read a part of a run");
          }
        }
        usleep(10'000);
      }
    });
  }
  for (int ended = 0; test::Child& child : children) {
    CHECK(child.wait() == 0);
    if (++ended == 8) dir.write("written", "");
  }
  SQLite::Database sql(dir / "results.sqlite");
  CHECK(sql.execAndGet("SELECT count(*) FROM runs WHERE status = 'finished'").getInt() == 8 * runs_each);
  CHECK(sql.execAndGet("SELECT count(*) FROM predictions").getInt() == 2 * 8 * runs_each);
  CHECK(sql.execAndGet("PRAGMA integrity_check").getString() == "ok");
}

TEST_CASE_METHOD(Results, "deleting keeps the labellers that another run uses, and refuses a running run") {
  const Run a = store_run(database, request_named("a"), {"shared", "ra"});
  const Run b = store_run(database, request_named("b"), {"shared", "rb"});
  {
    const Claim claim(run_folder(path, b.id));
    CHECK_THROWS_WITH(delete_runs(database, {a, b}), ContainsSubstring("running"));
  }
  CHECK(delete_runs(database, {a}).labellers == 1);
  CHECK_FALSE(exists(labeller_folder(path, "ra")));
  CHECK(exists(labeller_folder(path, "shared") / "model/weights"));
  CHECK(database.predictions(b.id, "develop", Task::end_to_end).set.gold.size() == 1);
  CHECK(delete_runs(database, {b}).labellers == 2);
  record_late_results(path);
  CHECK(
      number(
          "SELECT count(*) FROM (SELECT 1 FROM runs UNION SELECT 1 FROM gold UNION SELECT 1 FROM counts)") ==
      0);
}

TEST_CASE_METHOD(Results, "damage stays with its run, and the message says what to do") {
  RunRequest damaged = request_named("a");
  const Run a = store_run(database, damaged, {"shared", "ra"});
  const Run b = store_run(database, request_named("b"), {"shared", "rb"});
  write_file(run_folder(path, a.id) / "info.json", "{");
  CHECK(delete_runs(database, {b}).labellers == 1);
  CHECK(exists(labeller_folder(path, "shared")));
  CHECK_THROWS_WITH(store_run(database, damaged), ContainsSubstring("kdlab runs delete " + a.id));
  damaged.fresh = true;
  CHECK(store_run(database, damaged).status == Status::finished);
}

TEST_CASE_METHOD(Results, "pruning frees checkpoints, and the database can still be rebuilt elsewhere") {
  const Run a = store_run(database, request_named("a"), {"shared", "ra"});
  const Run b = store_run(database, request_named("b"), {"shared", "rb"});
  CHECK(prune_runs(path, {a, b}, true).labellers == 3);
  {
    const Claim claim = claim_as_worker(run_folder(path, b.id));
    CHECK(prune_runs(path, {a, b}, false).labellers == 1);
  }
  CHECK(prune_runs(path, {a, b}, false).labellers == 2);
  CHECK(is_empty(path / "labellers"));
  rename(path, dir / "moved");
  remove(dir / "moved/results.sqlite");
  dir.write("moved/runs/broken/request.json", "{");
  CHECK(record_late_results(dir / "moved").size() == 1);
  const Database moved(dir / "moved");
  CHECK(moved.run("a").seconds == a.seconds);
  CHECK(moved.run("a").scores.at(1).counts == a.scores.at(1).counts);
  CHECK(moved.labellers(a.id).size() == 2);
}

}  // namespace
}  // namespace kdlab
