#include "reports/breakdown.h"

#include <catch2/catch_test_macros.hpp>

#include "tests/reports/stored_runs.h"

namespace kdlab::test {
namespace {

TEST_CASE("a breakdown counts each kind of mistake where it belongs") {
  const Sentence gold{"aa bb cc dd ee",
                      {{"X", {{0, 2}}}, {"X", {{3, 5}}}, {"Y", {{6, 8}}}, {"Y", {{9, 11}}}},
                      {{"r", 0, 1}, {"r", 0, 2}, {"s", 1, 0}}};
  // Correct, partial, incorrect and spurious entities; "dd" is missed.
  const Sentence predicted{gold.text,
                           {{"X", {{0, 2}}}, {"X", {{4, 5}}}, {"X", {{6, 8}}}, {"Y", {{12, 14}}}},
                           {{"r", 0, 1}, {"r", 0, 2}, {"r", 1, 0}, {"s", 3, 0}}};
  Breakdown breakdown;
  add_to_breakdown(breakdown, 1, {{gold}, {predicted}});

  const Tally x = breakdown.tallies["entity type"]["X"];
  CHECK((x.credit == 1.5 && x.predicted == 3 && x.gold == 2));
  CHECK(breakdown.entity_confusions ==
        Confusions{{"X", {{"X", 2}}}, {"Y", {{"X", 1}, {"", 1}}}, {"", {{"Y", 1}}}});
  CHECK(breakdown.relation_confusions ==
        Confusions{{"r", {{"r", 1}, {"", 1}}}, {"s", {{"r", 1}}}, {"", {{"r", 1}, {"s", 1}}}});
  const RelationErrors errors = breakdown.relation_errors;
  CHECK((errors.missing == 2 && errors.missing_by_entity == 1));
  CHECK((errors.spurious == 3 && errors.spurious_by_entity == 2));
}

TEST_CASE("the parts of every breakdown add up to the scorer's totals") {
  for (Scenario scenario : sample_corpus().scenarios) {
    std::erase_if(scenario.gold, [](const Sentence& sentence) { return sentence.entities.empty(); });
    scenario.gold.front().crossing = {"causes"};
    const Sentences predicted = with_mistakes(scenario.gold, 0.3, scenario.number);
    const Tally expected = tally_of(score_scenario(scenario, predicted).total());
    Breakdown breakdown;
    add_to_breakdown(breakdown, scenario.number, {scenario.gold, predicted});
    std::map<std::string, Tally> sums;
    for (const auto& [by, parts] : breakdown.tallies) {
      for (const auto& [name, tally] : parts) sums[by.ends_with("type") ? "type" : by] += tally;
    }
    CHECK(sums.size() == 3);
    for (const auto& [by, sum] : sums) {
      CHECK((sum.credit == expected.credit && sum.predicted == expected.predicted &&
             sum.gold == expected.gold));
    }
  }
}

}  // namespace
}  // namespace kdlab::test
