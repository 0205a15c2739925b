#include "reports/report.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "datasets/formats/jsonl.h"
#include "datasets/io/files.h"
#include "reports/table.h"
#include "tests/reports/stored_runs.h"
#include "tests/support/documents.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

nlohmann::json row_named(const nlohmann::json& table, const std::string& name) {
  for (const auto& row : table["rows"]) {
    if (row["system"] == name) return row;
  }
  FAIL("no row " << name);
  return {};
}

TEST_CASE("seeds share a row, with their mean, deviation and interval") {
  StoredRuns results;
  const std::vector ids = {results.add({"one", 1}), results.add({"one", 2})};
  results.add({.name = "one", .seed = 3, .finished = false});
  results.add({"better", 1, 0.05});
  const Database database(results.folder.path());
  const double first = database.run(ids[0]).score("testing", metric_named("scenario1"))->f1();
  const double second = database.run(ids[1]).score("testing", metric_named("scenario1"))->f1();
  REQUIRE(first != second);

  const auto report = results.json({"report"});
  const auto& table = report["tables"][0];
  CHECK(table["split"] == "testing");
  CHECK(table["rows"].size() == 2);  // and nothing published, since this is the sample
  const auto scores = row_named(table, "one")["scores"]["scenario1"];
  CHECK_THAT(scores["f1"].get<double>(), WithinAbs((first + second) / 2, 1e-12));
  CHECK_THAT(scores["f1_sd"].get<double>(), WithinAbs(std::abs(first - second) / std::sqrt(2), 1e-12));
  CHECK((scores["f1_interval"][0] < scores["f1"] && scores["f1"] < scores["f1_interval"][1]));
  CHECK(report["unfinished"].size() == 1);
  CHECK_THAT(table["signature"].get<std::string>(),
             ContainsSubstring("split:testing") && ContainsSubstring("seed:1"));

  const std::string markdown = results.out({"report", "--format", "md"});
  CHECK_THAT(markdown, ContainsSubstring("| better | **") && ContainsSubstring("| one (n=2) | 0."));
  CHECK_THAT(results_table(results.folder.path(), ids),
             ContainsSubstring(decimals((first + second) / 2)) &&
                 ContainsSubstring("±" + decimals(scores["f1_sd"])));
}

TEST_CASE("experiments of one name are told apart by their settings") {
  StoredRuns results;
  results.add({.name = "one", .settings = {"entities.batch_size=8"}});
  results.add({.name = "one", .settings = {"entities.batch_size=16"}});
  CHECK_THAT(results.out({"report", "one"}), ContainsSubstring("one (entities.batch_size=8)") &&
                                                 ContainsSubstring("one (entities.batch_size=16)"));
}

TEST_CASE("other data gets a table of its own, with only the metrics it has") {
  StoredRuns results;
  results.add({"sample"});
  const Documents gold = {{U"Iron rusts", {{"Metal", {{0, 4}}}}}, {U"Nothing here"}};
  results.add({"own"}, {.sets = {{"develop", Task::entities, gold}}, .hash = "own"});
  CHECK(results.json({"report"})["tables"].size() == 3);
  const std::string own = results.out({"report", "own", "--breakdowns"});
  CHECK_THAT(own, ContainsSubstring("Metal") && ContainsSubstring("Strict") &&
                      !ContainsSubstring("Scenario 1") && !ContainsSubstring("By language") &&
                      !ContainsSubstring("nan"));
}

TEST_CASE("the folds of a cross-validation are also averaged") {
  StoredRuns results;
  for (const int fold : {1, 2, 3}) {
    Corpus part{.sets = {sample_corpus().sets.back()}, .hash = std::to_string(fold)};
    part.sets[0].gold.resize(static_cast<std::size_t>(fold) * 5);
    results.add({.name = "cv",
                 .settings = {"data.folds=3", "data.fold=" + part.hash, "compute.threads=" + part.hash}},
                part);
  }
  const auto tables = results.json({"report"})["tables"];
  REQUIRE(tables.size() == 4);
  const auto f1 = [&](int table) { return tables[table]["rows"][0]["scores"].front()["f1"].get<double>(); };
  CHECK(tables[0]["rows"][0]["system"] == "cv (3 folds)");
  CHECK_THAT(f1(0), WithinAbs((f1(1) + f1(2) + f1(3)) / 3, 1e-12));
  CHECK_THAT(results.out({"report", "--format", "html"}),
             ContainsSubstring("all folds") && !ContainsSubstring("left out to"));

  Corpus first{.sets = {sample_corpus().sets.back()}, .hash = "1"};
  first.sets[0].gold.resize(5);
  results.add({.name = "again", .settings = {"data.folds=3", "data.fold=1"}}, first);
  CHECK(results.json({"report"})["tables"][0]["rows"][0]["scores"] == tables[0]["rows"][0]["scores"]);
}

TEST_CASE("tables lead with the standard metrics on a corpus of one's own, and resample its documents") {
  StoredRuns results;
  const Documents gold{random_document(1, 20), random_document(2, 20), random_document(3, 20)};
  const std::string id =
      results.add({"own"}, {.sets = evaluation_sets("testing", gold, true, {}), .hash = "own"});
  const std::string text = results.out({"report"});
  CHECK(text.find("Relations (gold entities)") < text.find("Scenario 1"));
  CHECK_THAT(text, ContainsSubstring("bootstrap over 3 documents") && ContainsSubstring("scorer:standard"));
  CHECK_THAT(results_table(results.folder.path(), {id}),
             ContainsSubstring("Macro") && !ContainsSubstring("Scenario"));
  CHECK_THAT(results.out({"report", "--format", "html"}), ContainsSubstring("random2, line 20"));

  // A rival's file is a row of the same table, and a side of a comparison.
  std::string lines;
  for (const Document& document : gold) lines += to_jsonl(document);
  const std::string rival = results.folder.write("rival.jsonl", lines);
  const auto tables = results.json({"report", id, rival})["tables"];
  REQUIRE(tables.size() == 1);
  CHECK(row_named(tables[0], "rival")["scores"]["relations"]["f1"] == 1);
  CHECK(results.json({"compare", id, rival})["splits"]["testing"]["entities"]["difference"] > 0.2);
  CHECK(results.json(
            {"report", rival, "--corpus", rival})["tables"][0]["rows"][0]["scores"]["entities"]["f1"] == 1);
}

TEST_CASE("the develop scores of a run that was trained on develop are left out, with a note") {
  StoredRuns results;
  results.add({"fair"});
  const std::string id =
      results.add({.name = "full",
                   .mistakes = 0,
                   .settings = {"entities.select=last", "relations.select=last", "train_on_develop=true"}});
  const auto tables = results.json({"report"})["tables"];
  CHECK((tables[0]["rows"].size() == 2 && tables[1]["rows"].size() == 1));
  CHECK_FALSE(results.json({"compare", "fair", "full"})["splits"].contains("develop"));
  CHECK(results.json({"runs", "list", "--sort", "develop.entities", "--limit", "1"})["name"] == "fair");
  for (const std::string& text :
       {results.out({"report"}), results.out({"compare", "fair", "full"}), results.out({"runs", "list"}),
        results.out({"runs", "show", "full"}), results_table(results.folder.path(), {id})}) {
    CHECK_THAT(text, ContainsSubstring("Develop scores are left out"));
  }
}

TEST_CASE("folds of different versions of a corpus are not averaged") {
  const auto part = [](const char* split, int number) {
    return EvaluationSet{split, Task::entities, {split_sentences(sample_corpus().training).at(number)}};
  };
  for (const int second : {2, 5}) {
    StoredRuns results;
    results.add({.name = "cv", .settings = {"data.folds=3", "data.fold=1"}},
                {.sets = {part("testing", 1), part("develop", 2)}, .hash = "1"});
    results.add({.name = "cv", .settings = {"data.folds=3", "data.fold=2"}},
                {.sets = {part("testing", second), part("develop", 3)}, .hash = "2"});
    CHECK((results.out({"report"}).find("2 folds") != std::string::npos) == (second == 2));
  }
}

TEST_CASE("a run that is deleted while it is being reported is not reported as empty") {
  StoredRuns results;
  const std::string id = results.add({"one"});
  Database database(results.folder.path(), Database::Access::write);
  std::vector<ScoreTable> tables = score_tables(systems_of(database, database.runs()));
  database.forget({id});
  CHECK_THROWS_WITH(add_intervals(tables, {}, 1), ContainsSubstring("try again"));
}

TEST_CASE("a run's submission scores as the run does, whichever of its folders is named") {
  StoredRuns results;
  const std::string id = results.add({"one"});
  const auto submission = run_folder(results.folder.path(), id) / "submission";
  for (const char* below : {"", "testing", "testing/run1/"}) {
    const auto rows = results.json({"report", id, submission / below, "--breakdowns"})["tables"][0]["rows"];
    REQUIRE(rows.size() == 2);
    CHECK(rows[1]["origin"] == "submission");
    CHECK(rows[1]["scores"] == rows[0]["scores"]);
  }
  std::filesystem::remove_all(submission / "testing/run1/scenario1-main");
  const auto rows = results.json({"report", id, submission})["tables"][0]["rows"];
  CHECK((rows[1]["scores"].size() == 4 && rows[0]["scores"].size() == 7));
}

TEST_CASE("a folder is a submission even if a run's id starts with its name") {
  StoredRuns results;
  const std::string id = results.add({"one"});
  const std::string start = id.substr(0, 2);
  const auto origin = [&] {
    const CommandOutput report = run_program({"env", "-C", results.folder.path(), binary_path("kdlab"),
                                              "report", start, "--corpus=sample", "--results=.", "--json"});
    return nlohmann::json::parse(report.out)["tables"][0]["rows"][0]["origin"];
  };
  CHECK(origin() != "submission");
  std::filesystem::copy(run_folder(results.folder.path(), id) / "submission", results.folder / start,
                        std::filesystem::copy_options::recursive);
  CHECK(origin() == "submission");
}

TEST_CASE("a report that is written again keeps its link and its permissions") {
  namespace fs = std::filesystem;
  StoredRuns results;
  results.add({"one"});
  results.out({"report", "--out", results.folder / "private.md"});
  const auto size = fs::file_size(results.folder / "private.md");
  fs::permissions(results.folder / "private.md", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private.md", results.folder / "link.md");
  results.out({"report", "--format", "md", "--breakdowns", "--out", results.folder / "link.md"});
  CHECK(fs::is_symlink(results.folder / "link.md"));
  CHECK(fs::file_size(results.folder / "private.md") > size);
  CHECK(fs::status(results.folder / "private.md").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("--out replaces an earlier report, and nothing else") {
  StoredRuns results;
  results.add({"one"});
  results.add({"two"});
  const std::string out = results.folder / "out";
  for (const char* format : {"text", "md", "latex", "json"})
    results.out({"compare", "one", "two", "--resamples", "100", "--format", format, "--out", out});
  for (const char* format : {"text", "md", "latex", "json", "csv", "html", "md"})
    results.out({"report", "--resamples", "100", "--format", format, "--out", out});
  const std::string paper = results.folder.write("paper.md", "# My paper\n" + read_file(out));
  for (const std::string& file : {paper, (results.folder / "results.sqlite").string()}) {
    const std::string before = read_file(file);
    CHECK(results.kdlab({"report", "--out", file}).status == 2);
    CHECK(read_file(file) == before);
  }
}

TEST_CASE("report and compare first record the runs that the database lacks") {
  StoredRuns results;
  results.add({"one"});
  results.add({"two"});
  for (const auto& command : {std::vector<std::string>{"report"}, {"compare", "one", "two"}}) {
    std::filesystem::remove(results.folder / "results.sqlite");
    CHECK_THAT(results.out(command), ContainsSubstring("two"));
  }
}

TEST_CASE("a sweep's trials are ranked, with their parameters") {
  StoredRuns results;
  for (int trial = 0; trial < 5; ++trial) {
    results.add(
        {.name = "s", .mistakes = 0.5 - 0.1 * trial, .sweep = "s", .trial = trial, .finished = trial != 4});
  }
  const auto sweep = results.json({"report", "s"})["sweeps"][0];
  CHECK(sweep["parameters"] == nlohmann::json{"entities.dropout"});
  CHECK(sweep["importance"][0]["key"] == "entities.dropout");
  std::vector<int> order;
  for (const auto& trial : sweep["trials"]) order.push_back(trial["trial"]);
  CHECK(order == std::vector{3, 2, 1, 0, 4});
}

TEST_CASE("rows past the limit keep their scores and lose their intervals") {
  StoredRuns results;
  results.add({"pair", 1});
  results.add({"pair", 2});
  results.add({"single", 1, 0.1});
  const Database database(results.folder.path());
  std::vector<ScoreTable> tables = score_tables(systems_of(database, database.runs()));
  add_intervals(tables, {.resamples = 100}, 1);
  for (const ScoreTable& table : tables) {
    for (const ScoreRow& row : table.rows)
      CHECK(row.results.at(&metric_named("relations")).f1.interval.has_value() == (row.name == "single"));
  }
  CHECK_THAT(to_text(score_grids({.tables = tables}), false), ContainsSubstring("1 more row is left out"));
}

TEST_CASE("published systems stand beside the official test set only, and the baseline's row is recomputed") {
  official_corpus();
  const StoredRuns results;
  need_worker();
  const CommandOutput run = run_kdlab({"run", "baseline", "--results", results.folder.path()});
  REQUIRE(run.status == 0);
  const auto tables = results.json({"report"})["tables"];
  CHECK((tables[1]["official"] == true && tables[1]["rows"].size() == 1));
  const auto ours = row_named(tables[0], "baseline");
  const auto published = row_named(tables[0], "Dictionary baseline");
  CHECK(published["origin"] == "published");
  for (const char* scenario : {"scenario1", "scenario2", "scenario3"}) {
    for (const char* measure : {"precision", "recall", "f1"}) {
      CHECK_THAT(ours["scores"][scenario][measure].get<double>(),
                 WithinAbs(published["scores"][scenario][measure].get<double>(), 5e-6));
    }
  }
}

TEST_CASE("report names what is wrong with its arguments") {
  StoredRuns results;
  const auto refuses = [&](const std::vector<std::string>& arguments, const std::string& reason) {
    const CommandOutput output = results.kdlab(arguments);
    CHECK(output.status == 2);
    CHECK_THAT(output.err, ContainsSubstring(reason));
  };
  refuses({"report"}, "holds no runs");
  CHECK(std::filesystem::is_empty(results.folder.path()));
  results.add({"one"});
  refuses({"report", "two"}, "neither a run");
  refuses({"report", results.folder / "labellers"}, "is no submission");
  refuses({"report", "--format", "pdf"}, "not one of");
  refuses({"report", "--resamples", "0"}, "--resamples");
  refuses({"report", "--out", results.folder.path()}, "ordinary file");
  const auto text =
      results.folder.write("team/testing/run1/scenario2-taskA/output.txt", "Not in the sample.\n");
  results.folder.write(text.parent_path() / "output.ann", "");
  refuses({"report", "one", results.folder / "team"}, "--corpus names another");
}

}  // namespace
}  // namespace kdlab::test
