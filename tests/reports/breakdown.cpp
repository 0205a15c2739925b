#include "reports/breakdown.h"

#include <SQLiteCpp/SQLiteCpp.h>

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "tests/reports/stored_runs.h"

namespace kdlab::test {
namespace {

/// The answers of one system, with a seed for each of the predictions.
std::vector<Answer> answers_by(std::string_view metric, const std::vector<Predictions>& seeds) {
  System system;
  for (const Predictions& predictions : seeds) add_answers(system, "run", predictions);
  return system.splits.begin()->second.at(&metric_named(metric));
}

TEST_CASE("a breakdown counts each kind of mistake where it belongs") {
  const Document gold{U"aa bb cc dd ee ff",
                      {{"X", {{0, 2}}}, {"X", {{3, 5}}}, {"Y", {{6, 8}}}, {"Y", {{9, 11}}}},
                      {{"r", 0, 1}, {"r", 0, 2}, {"s", 1, 0}}};
  // Correct, partial, incorrect and spurious entities; "dd" is missed.
  const Document predicted{gold.text,
                           {{"X", {{0, 2}}}, {"X", {{4, 5}}}, {"X", {{6, 8}}}, {"Y", {{12, 14}}}},
                           {{"r", 0, 1}, {"r", 0, 2}, {"r", 1, 0}, {"s", 3, 0}}};
  Breakdown breakdown = break_down(answers_by("scenario1", {{{.gold = {gold}}, {predicted}}}));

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

TEST_CASE("relations are broken down by reach, and scenario 1 alone leaves out tentative ones") {
  const Document gold{.text = U"aa bb. cc.",
                      .entities = {{"X", {{0, 2}}}, {"X", {{3, 5}}}, {"X", {{7, 9}}}},
                      .relations = {{"r", 0, 1}, {"r", 0, 2}, {"r", 1, 2}},
                      .sentences = {{{0, 6}}, {{7, 10}}}};
  Document predicted = gold;
  predicted.relations = {{"r", 0, 1, 0.1F, true}, {"r", 0, 2}, {"r", 2, 0}};
  const Predictions predictions{{.gold = {gold}}, {predicted}};
  auto reach = break_down(answers_by("relations", {predictions})).tallies["relation reach"];
  CHECK(reach["within a sentence"] == Tally{1, 1, 1});
  CHECK(reach["across sentences"] == Tally{1, 2, 2});
  const Counts pooled = answers_by("scenario1", {predictions})[0].score.counts;
  CHECK(pooled.tally() == Tally{4, 5, 6});
  CHECK(pooled.strict_tally() == Tally{4, 5, 6});
}

TEST_CASE("the parts of every breakdown add up to the scorer's totals, with gold counted once") {
  for (EvaluationSet set : sample_corpus().sets) {
    set.gold.front().relations.push_back({"causes", 0, Relation::elsewhere});
    for (const Metric& metric : all_metrics()) {
      if (metric.task != set.task) continue;
      const auto seed = [&](int number) {
        return predictions_for(set, with_mistakes(set.gold, 0.3, number));
      };
      const std::vector<Answer> seeds = answers_by(metric.name, {seed(1), seed(2)});
      const Tally first = seeds[0].score.counts.tally(), second = seeds[1].score.counts.tally();
      std::map<std::string, Tally> sums;
      for (const auto& [by, parts] : break_down(seeds).tallies) {
        if (by == "relation reach") continue;  // which holds no entities
        for (const auto& [name, tally] : parts) sums[by.ends_with("type") ? "type" : by] += tally;
      }
      CHECK(sums.size() == 3);
      for (const auto& [by, sum] : sums)
        CHECK(sum == Tally{(first.credit + second.credit) / 2, (first.predicted + second.predicted) / 2,
                           first.gold});
    }
  }
}

TEST_CASE("an entity with a no-break space scores the same overall and by type") {
  const Documents gold{{U"New\u00A0York", {{"LOC", {{0, 8}}}}}};
  const Predictions same = predictions_for(evaluation_sets("testing", gold, false, {}).at(0), gold);
  for (const char* metric : {"entities", "scenario2"})
    CHECK(break_down(answers_by(metric, {same})).tallies.at("entity type").at("LOC") == Tally{1, 1, 1});
}

TEST_CASE("precision by label is the same in the database's views and in the report") {
  StoredRuns results;
  results.add({"one"});
  const auto scores = results.json({"report", "--breakdowns"})["tables"][0]["rows"][0]["scores"];
  const SQLite::Database sql(results.folder / "results.sqlite");
  for (const auto& [metric, source] :
       {std::pair("scenario2", "label_scores WHERE scenario = 2"),
        std::pair("entities", "metric_label_scores WHERE metric = 'entities'")}) {
    SQLite::Statement rows(sql,
                           std::string("SELECT label, precision FROM ") + source + " AND split = 'testing'");
    int labels = 0;
    for (; rows.executeStep(); ++labels)
      CHECK(scores[metric]["breakdown"]["by"]["entity type"][rows.getColumn(0).getString()]["precision"] ==
            rows.getColumn(1).getDouble());
    CHECK(labels > 1);
  }
}

}  // namespace
}  // namespace kdlab::test
