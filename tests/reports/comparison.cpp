#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/reports/stored_runs.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("compare finds a better system, and the keys that differ") {
  StoredRuns results;
  results.add({"worse", 1, 0.5});
  results.add({"worse", 2, 0.5});
  results.add({"better", 1, 0.05});
  const auto comparison = results.json({"compare", "worse", "better"});
  const auto& scenario = comparison["splits"]["testing"]["scenario1"];
  CHECK(scenario["a"] ==
        results.json({"report", "worse"})["tables"][0]["rows"][0]["scores"]["scenario1"]["f1"]);
  CHECK((0 < scenario["interval"][0] && scenario["interval"][0] < scenario["difference"]));
  CHECK(scenario["p"] < 0.01);
  CHECK(comparison["settings"] ==
        nlohmann::json::parse(R"({"entities.dropout": ["0.5", "0.05"], "seed": ["1 2", "1"]})"));
  CHECK_THAT(results.out({"compare", "worse", "better"}),
             ContainsSubstring("n=2 for A") && ContainsSubstring("entities.dropout"));
}

TEST_CASE("of a submission's runs, compare takes each scenario's best") {
  StoredRuns results;
  const std::string good = results.add({"good", 1, 0.05});
  const std::string bad = results.add({"bad", 1, 0.5});
  std::filesystem::create_directories(results.folder / "team/testing");
  for (const auto& [name, id] : {std::pair("run1", bad), std::pair("run2", good), std::pair("run3", bad)}) {
    std::filesystem::copy(run_folder(results.folder.path(), id) / "submission/testing/run1",
                          results.folder / "team/testing" / name, std::filesystem::copy_options::recursive);
  }
  const auto comparison = results.json({"compare", "good", results.folder / "team"});
  CHECK(comparison["splits"].size() == 1);
  CHECK(comparison["splits"]["testing"]["scenario2"]["p"] == 1);
  CHECK_THAT(comparison["notes"][0].get<std::string>(), ContainsSubstring("run2 in testing scenario1"));
}

TEST_CASE("compare refuses what it cannot pair") {
  StoredRuns results;
  results.add({"one"});
  results.add({.name = "failed", .mistakes = 0.1, .finished = false});
  results.add({"twice", 1, 0.2});
  results.add({"twice", 1, 0.4});
  Corpus other = sample_corpus();
  other.hash = "other";
  for (EvaluationSet& set : other.sets) set.gold.front().entities.front().label = "Other";
  results.add({"other"}, other);
  for (const auto& [name, reason] :
       {std::pair("other", "different data"), std::pair("failed", "has no scores"),
        std::pair("twice", "stands for 2 experiments")}) {
    const CommandOutput output = results.kdlab({"compare", "one", name});
    CHECK(output.status == 2);
    CHECK_THAT(output.err, ContainsSubstring(reason));
  }
}

}  // namespace
}  // namespace kdlab::test
