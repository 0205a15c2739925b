#include "metrics/challenge.h"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "datasets/formats/standoff.h"
#include "datasets/io/files.h"
#include "datasets/io/text.h"
#include "datasets/iob.h"
#include "datasets/official_layout.h"
#include "metrics/reach.h"
#include "tests/support/documents.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// The gold with entities relabelled or shortened and relations dropped or reversed.
Documents with_mistakes(Documents sentences, unsigned seed) {
  std::mt19937 random(seed);
  for (Document& sentence : sentences) {
    for (Entity& entity : sentence.entities) {
      if (random() % 5 == 0) entity.label = "Concept";
      if (random() % 5 == 0) entity.spans.resize(1);
    }
    std::erase_if(sentence.relations, [&](const Relation&) { return random() % 5 == 0; });
    for (Relation& relation : sentence.relations) {
      if (random() % 5 == 0) std::swap(relation.head, relation.tail);
    }
  }
  return sentences;
}

/// By the challenge's metric of the set's task.
CountRows challenge_rows(const EvaluationSet& set, const Documents& predicted) {
  return count_rows(main_metric(Protocol::challenge, set.task), predictions_for(set, predicted));
}

EvaluationSet official_set(Task task, Documents gold) { return {"develop", task, std::move(gold), true}; }

TEST_CASE("every count equals that of the organisers' scorer") {
  const auto scoring = official_corpus() / "../scoring";
  if (!std::filesystem::exists(scoring))
    skip_without("the submissions and expected.csv in " + scoring.string());
  const std::string table = read_file(scoring / "expected.csv");
  const std::vector<std::string_view> lines = split_lines(table);
  REQUIRE(lines.size() > 20);
  for (const std::string_view line : std::span(lines).subspan(1)) {
    CAPTURE(line);
    std::vector<std::string> cells;
    std::istringstream row{std::string(line)};
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell.empty() ? "0" : cell);
    REQUIRE(cells.size() == 15);
    const EvaluationSet scenario =
        read_scenario(official_corpus() / "eval" / cells[1], scenario_task(std::stoi(cells[3])));
    const CountRows score = challenge_rows(
        scenario, read_submitted(scoring / cells[0] / cells[1] / ("run" + cells[2]), scenario));
    Counts a, b;
    for (const CountRow& one : score) (one.relation ? b : a) += one.counts;
    const Tally all = total_of(score).tally();
    std::size_t column = 4;
    for (const int count :
         {a.correct, a.incorrect, a.partial, a.spurious, a.missing, b.correct, b.spurious, b.missing}) {
      CHECK(count == std::stoi(cells[column++]));
    }
    for (const double value : {all.precision(), all.recall(), all.f1()}) {
      CHECK(value == Catch::Approx(std::stod(cells[column++])).margin(1e-6));
    }
  }
}

TEST_CASE("official gold through IOB and back scores at least 0.99") {
  Counts counts;
  for (const Task task : all_tasks) {
    EvaluationSet scenario = read_scenario(official_corpus() / "eval/testing", task);
    scenario.task = Task::entities;
    Documents tagged;
    for (const Document& gold : scenario.gold) {
      const std::vector<Word> words = split_words(gold.text);
      tagged.push_back({gold.text, from_iob(to_iob(gold.entities, words).tags, words)});
    }
    counts += total_of(challenge_rows(scenario, tagged));
  }
  CHECK(counts.tally().f1() >= 0.99);
}

TEST_CASE("each outcome is told, with the items it concerns") {
  const Document gold{U"a b c d e f",
                      {{"X", {{0, 3}}}, {"X", {{4, 5}}}, {"X", {{6, 9}}}, {"Y", {{10, 11}}}},
                      {{"same-as", 0, 3}, {"r", 3, 2}, {"r", 1, 0}}};
  const Document predicted{gold.text,
                           {{"X", {{8, 9}}}, {"Y", {{4, 5}}}, {"X", {{2, 3}, {0, 1}}}, {"X", {{10, 10}}}},
                           {{"r", 2, 0}, {"r", 1, 2}, {"r", 2, 0}}};
  const Matches matches = match_by_challenge(gold, predicted);
  using enum Outcome;
  CHECK(matches.entities ==
        std::vector<Match>{
            {correct, 0, 2}, {incorrect, 1, 1}, {partial, 2, 0}, {spurious, -1, 3}, {missing, 3, -1}});
  CHECK(matches.relations ==
        std::vector<Match>{{correct, 1, 0}, {spurious, -1, 1}, {missing, 0, -1}, {missing, 2, -1}});
  const Counts counts = total_of(challenge_rows({.gold = {gold}}, {predicted}));
  CHECK(counts.tally().precision() == 2.5 / 6);
  CHECK(counts.tally().recall() == 2.5 / 7);
  CHECK(counts.strict_tally() == Tally{1, 6, 7});
}

TEST_CASE("on another corpus, an answer equal to the gold is right, whatever white space it covers") {
  const Documents gold{{U"Paris  is New\u00A0York", {{"X", {{0, 6}}}, {"X", {{10, 18}}}}}};
  CHECK(total_of(challenge_rows(evaluation_sets("testing", gold, true, {}).at(0), gold)) ==
        Counts{.correct = 2, .exact = 2});
}

TEST_CASE("on another corpus, unannotated sentences and relations across sentences count") {
  const Documents gold{{U"a"}, {U"b", {{"X", {{0, 1}}}}, {{"r", 0, Relation::elsewhere}}}};
  const Documents predicted{{U"a", {{"X", {{0, 1}}}}}, {U"b", {{"X", {{0, 1}}}}}};
  CHECK(total_of(challenge_rows(official_set(Task::end_to_end, gold), predicted)).spurious == 0);
  CHECK(challenge_rows({.gold = gold}, predicted) == CountRows{{0, false, "X", {.spurious = 1}},
                                                               {1, false, "X", {.correct = 1, .exact = 1}},
                                                               {1, true, "r", {.missing = 1}}});
}

TEST_CASE("gold scores 1, and files score as the sentences in memory do") {
  const TempDir folder;
  for (const Task task : all_tasks) {
    const int number = static_cast<int>(task);
    const EvaluationSet scenario = official_set(task, random_sentences(number, 100));
    const Counts perfect = total_of(challenge_rows(scenario, scenario.gold));
    CHECK(perfect.tally().f1() == 1);
    CHECK(perfect.strict_tally().f1() == 1);
    const Documents predicted = with_mistakes(scenario.gold, number);
    write_submission(folder.path(), scenario, predicted);
    const CountRows score = challenge_rows(scenario, predicted);
    CHECK(total_of(score).tally().f1() < 0.95);
    CHECK(challenge_rows(scenario, read_submitted(folder / "develop/run1", scenario)) == score);
  }
}

TEST_CASE("a submission scores the same with CRLF or a byte-order mark, counted or not") {
  const TempDir folder;
  EvaluationSet scenario = official_set(Task::end_to_end, random_sentences(7, 60));
  const Documents predicted = with_mistakes(scenario.gold, 7);
  for (int i = 0; i < 60; ++i) {
    if (i % 10 > 1) scenario.gold[i] = {scenario.gold[i].text};  // not scored
  }
  for (const std::string start : {"", "\uFEFF"}) {
    for (const std::string end : {"\n", "\r\n"}) {
      for (const bool counted : {false, true}) {
        std::string text = start, annotations;
        StandoffWriter writer;
        for (std::int64_t offset = counted && !start.empty(); const Document& sentence : predicted) {
          annotations += writer.lines(with_solid_spans(sentence), offset);
          text += encode_utf8(sentence.text) + end;
          offset += std::ssize(sentence.text) + (counted ? std::ssize(end) : 1);
        }
        folder.write("scenario1-main/output.txt", text);
        folder.write("scenario1-main/output.ann", annotations);
        CHECK(challenge_rows(scenario, read_submitted(folder.path(), scenario)) ==
              challenge_rows(scenario, predicted));
      }
    }
  }
}

TEST_CASE("renumbering and reordering entities changes no score") {
  const TempDir folder;
  const EvaluationSet scenario = official_set(Task::end_to_end, random_sentences(4, 100));
  const Documents predicted = with_mistakes(scenario.gold, 4);
  Documents reversed = predicted;
  for (Document& sentence : reversed) {
    std::ranges::reverse(sentence.entities);
    const int last = static_cast<int>(sentence.entities.size()) - 1;
    for (Relation& r : sentence.relations) r = {r.label, last - r.head, last - r.tail};
  }
  write_submission(folder.path(), scenario, reversed);
  CHECK(challenge_rows(scenario, read_submitted(folder / "develop/run1", scenario)) ==
        challenge_rows(scenario, predicted));
}

TEST_CASE("a submission may skip sentences, but not add them") {
  const TempDir folder;
  const EvaluationSet scenario = official_set(Task::entities, {{U"Uno."}, {U"Él, dos."}, {U"Tres."}});
  write_submission(folder.path(), scenario, {{U"él dos"}});
  CHECK(bare(read_submitted(folder / "develop/run1", scenario)) == Documents{{}, {U"él dos"}, {}});
  write_submission(folder.path(), scenario, {{U"Uno."}, {U"Otra."}, {U"Tres."}});
  CHECK_THAT(refusal([&] { read_submitted(folder / "develop/run1", scenario); }),
             Catch::Matchers::ContainsSubstring("output.txt:2: this sentence is not in the gold"));
}

TEST_CASE("the best score within reach leaves out what the labellers cannot learn") {
  const Documents gold{{U"a b c",
                        {{"X", {{0, 1}}}, {"X", {{2, 3}}}, {"New", {{4, 5}}}},
                        {{"r", 0, 1}, {"s", 0, 1}, {"r", 1, 2}}}};
  std::map<std::string_view, double> ceilings;
  for (const Score& score : score_ceilings(gold, {{{"X", 1}}, {{"r", 1}, {"s", 1}}}, {}))
    ceilings[score.metric->name] = score.f1();
  CHECK(ceilings.at("scenario2") == Catch::Approx(2 * 2.0 / (2 + 3)));
  CHECK(ceilings.at("scenario3") == Catch::Approx(2 * 2.0 / (2 + 3)));
  CHECK(ceilings.at("scenario1") == Catch::Approx(2 * 3.0 / (3 + 6)));
  CHECK(ceilings.at("relations") == Catch::Approx(2 * 1.0 / (1 + 3)));
}

}  // namespace
}  // namespace kdlab::test
