// What release 0.1 stored must open whole. tests/fixtures/release-0.1/README.md says what the fixture holds.

#include <SQLiteCpp/SQLiteCpp.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "datasets/io/files.h"
#include "framework/store/database.h"
#include "tests/support/child.h"
#include "tests/support/support.h"

namespace kdlab::release_tests {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

const std::string names_run = "0cc9b19dd9b9";  // the trials of its sweep have its name too

struct OldResults {
  OldResults() { restore(); }

  void restore() const {
    fs::remove_all(results);
    fs::copy(test::source_path("tests/fixtures/release-0.1"), dir.path(),
             fs::copy_options::recursive | fs::copy_options::skip_existing);
  }

  test::CommandOutput kdlab(std::vector<std::string> words, const std::string& input = "") const {
    words.insert(words.end(), {"--results", results});
    test::CommandOutput output = test::run_kdlab(words, input);
    INFO(output.err);
    REQUIRE(output.status == 0);
    return output;
  }

  /// The rows of all that release 0.1 documents but `label_scores`, whose precision was at fault.
  std::set<std::string> documented_rows() const {
    std::set<std::string> rows;
    const SQLite::Database sql(results / "results.sqlite", SQLite::OPEN_READWRITE);
    for (const std::string query :
         {"id, name, group_id, seed, sweep, trial, status, created, seconds, data_hash FROM runs",
          "* FROM configs", "* FROM settings", "* FROM labellers", "* FROM curves", "* FROM totals",
          "* FROM counts", "* FROM gold", "* FROM predictions", "* FROM scores", "* FROM group_scores",
          "run, split, scenario, task, label, support, recall FROM label_scores"}) {
      for (SQLite::Statement select(sql, "SELECT " + query); select.executeStep();) {
        std::string row = query;
        for (int i = 0; i < select.getColumnCount(); ++i)
          row += std::string("|") + select.getColumnName(i) + '=' + select.getColumn(i).getString();
        rows.insert(row);
      }
    }
    return rows;
  }

  test::TempDir dir;
  fs::path results = dir / "results";
};

TEST_CASE_METHOD(OldResults, "0.1: its database keeps every row, and gains the standard metrics") {
  const std::set<std::string> before = documented_rows();
  const Run run = Database(results).run(names_run);
  CHECK(documented_rows() == before);
  // Of the test's five entities the dictionary knows four. Of its three relations it finds one; another
  // leads to the next sentence.
  CHECK(run.score("testing", metric_named("entities"))->counts.tally() == Tally{4, 4, 5});
  CHECK(run.score("testing", metric_named("relations"))->counts.tally() == Tally{1, 1, 3});
  CHECK((!run.official_layout && Database(results).run("sample").official_layout));

  const std::string report = kdlab({"report", "--breakdowns"}).out;
  CHECK_THAT(report, ContainsSubstring("by develop F1 in scenario2") && ContainsSubstring("Macro"));
  CHECK_THAT(kdlab({"report", "--format", "html"}).out, ContainsSubstring("Sentence 1"));

  // The run folders alone give the same.
  fs::remove(results / "results.sqlite");
  kdlab({"runs", "list"});
  const Run rebuilt = Database(results).run(names_run);
  for (const Score& score : run.scores)
    CHECK(rebuilt.score(score.split, *score.metric)->counts == score.counts);
  CHECK(Database(results).run("sample").official_layout);
}

TEST_CASE_METHOD(OldResults, "0.1: a migration that is killed loses nothing") {
  const std::set<std::string> before = documented_rows();
  const auto migrate = [&] { const Database database(results); };
  int killed = 0;
  for (auto delay = std::chrono::microseconds(0);; delay = delay * 3 / 2 + std::chrono::microseconds(500)) {
    restore();
    test::Child child(migrate);
    // The journal is there from the transaction's first change to its end.
    while (!exists(results / "results.sqlite-journal") && read_file(results / "results.sqlite")[63] == 1) {
    }
    std::this_thread::sleep_for(delay);
    const int status = child.end(SIGKILL);
    REQUIRE(documented_rows() == before);
    REQUIRE(Database(results).run(names_run).scores.size() == 2 * all_metrics().size());
    if (status == 0) break;
    ++killed;
  }
  CHECK(killed > 0);
}

TEST_CASE_METHOD(OldResults, "0.1: its runs and sweeps are found again, and an interrupted one resumes") {
  test::need_worker();
  CHECK_THAT(kdlab({"run", dir / "names.toml"}).err, ContainsSubstring("has finished before"));
  CHECK_THAT(kdlab({"run", dir / "sample.toml", "--develop-only"}).err,
             ContainsSubstring("has finished before"));
  const std::size_t runs = Database(results).runs().size();
  kdlab({"sweep", dir / "names.toml"});
  const std::string id = Database(results).run("tiny").id;
  const test::CommandOutput resumed = kdlab({"run", dir / "tiny.toml", "--json"});
  CHECK_THAT(resumed.err, ContainsSubstring("entities: resuming at step"));
  CHECK(json::parse(resumed.out)["run"] == id);
  CHECK(Database(results).runs().size() == runs);
}

TEST_CASE_METHOD(OldResults, "0.1: its models predict, and write a contiguous entity as one span") {
  test::need_worker();
  for (const std::string& model : {names_run, (dir / "exported").string()}) {
    const json line = json::parse(kdlab({"predict", model, "-"}, "Ada Byron visits\nRome.").out);
    CHECK(line["entities"].at(0)["spans"] == json::parse("[[0, 9]]"));
    CHECK(line["relations"].size() == 1);
  }
}

}  // namespace
}  // namespace kdlab::release_tests
