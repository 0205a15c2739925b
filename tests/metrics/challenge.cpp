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
#include "metrics/survey.h"
#include "tests/support/random_sentences.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// The gold with entities relabelled or shortened and relations dropped or reversed.
Sentences with_mistakes(Sentences sentences, unsigned seed) {
  std::mt19937 random(seed);
  for (Sentence& sentence : sentences) {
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

TEST_CASE("every count equals that of the organisers' scorer") {
  const auto scoring = official_corpus() / "../scoring";
  if (!std::filesystem::exists(scoring)) SKIP("needs the submissions and expected.csv in " << scoring);
  const std::string table = read_file(scoring / "expected.csv");
  const std::vector<std::string_view> lines = split_lines(table);
  REQUIRE(lines.size() > 20);
  for (const std::string_view line : std::span(lines).subspan(1)) {
    CAPTURE(line);
    std::vector<std::string> cells;
    std::istringstream row{std::string(line)};
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell.empty() ? "0" : cell);
    REQUIRE(cells.size() == 15);
    const Scenario scenario = read_scenario(official_corpus() / "eval" / cells[1], std::stoi(cells[3]));
    const ScenarioScore score = score_scenario(
        scenario, read_submitted(scoring / cells[0] / cells[1] / ("run" + cells[2]), scenario));
    const Counts &a = score.entities, &b = score.relations, all = score.total();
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
  for (const int number : {1, 2, 3}) {
    Scenario scenario = read_scenario(official_corpus() / "eval/testing", number);
    scenario.number = 2;
    Sentences tagged;
    for (const Sentence& gold : scenario.gold) {
      const std::vector<Word> words = split_words(gold.text);
      tagged.push_back({gold.text, from_iob(to_iob(gold.entities, words).tags, words)});
    }
    counts += score_scenario(scenario, tagged).total();
  }
  CHECK(counts.f1() >= 0.99);
}

TEST_CASE("each outcome is told, with the items it concerns") {
  const Sentence gold{"a b c d e f",
                      {{"X", {{0, 3}}}, {"X", {{4, 5}}}, {"X", {{6, 9}}}, {"Y", {{10, 11}}}},
                      {{"same-as", 0, 3}, {"r", 3, 2}, {"r", 1, 0}}};
  const Sentence predicted{gold.text,
                           {{"X", {{8, 9}}}, {"Y", {{4, 5}}}, {"X", {{2, 3}, {0, 1}}}, {"X", {{10, 10}}}},
                           {{"r", 2, 0}, {"r", 1, 2}, {"r", 2, 0}}};
  const SentenceMatches matches = match_sentence(gold, predicted);
  using enum Outcome;
  CHECK(matches.entities ==
        std::vector<Match>{
            {correct, 0, 2}, {incorrect, 1, 1}, {partial, 2, 0}, {spurious, -1, 3}, {missing, 3, -1}});
  CHECK(matches.relations ==
        std::vector<Match>{{correct, 1, 0}, {spurious, -1, 1}, {missing, 0, -1}, {missing, 2, -1}});
  const Counts counts = score_scenario({.gold = {gold}}, {predicted}).total();
  CHECK(counts.precision() == 2.5 / 6);
  CHECK(counts.recall() == 2.5 / 7);
  CHECK(counts.strict() == MatchCounts{1, 6, 7});
}

TEST_CASE("on another corpus, an answer equal to the gold is right, whatever white space it covers") {
  const Sentences gold{{"Paris  is New\u00A0York", {{"X", {{0, 6}}}, {"X", {{10, 18}}}}}};
  CHECK(score_scenario(own_scenario("testing", gold), gold).total() == Counts{.correct = 2, .exact = 2});
}

TEST_CASE("on another corpus, unannotated sentences and relations across sentences count") {
  const Sentences gold{{"a"}, {.text = "b", .entities = {{"X", {{0, 1}}}}, .crossing = {"r"}}};
  const Sentences predicted{{"a", {{"X", {{0, 1}}}}}, {"b", {{"X", {{0, 1}}}}}};
  CHECK(score_scenario({.gold = gold}, predicted).entities.spurious == 0);
  CHECK(score_scenario(own_scenario("testing", gold), predicted).rows ==
        std::vector<LabelCounts>{{0, false, "X", {.spurious = 1}},
                                 {1, false, "X", {.correct = 1, .exact = 1}},
                                 {1, true, "r", {.missing = 1}}});
}

TEST_CASE("gold scores 1, and files score as the sentences in memory do") {
  const TempDir folder;
  for (const int number : {1, 2, 3}) {
    const Scenario scenario{"develop", number, random_sentences(number, 100)};
    const Counts perfect = score_scenario(scenario, scenario.gold).total();
    CHECK(perfect.f1() == 1);
    CHECK(perfect.strict().f1() == 1);
    const Sentences predicted = with_mistakes(scenario.gold, number);
    write_submission(folder.path(), scenario, predicted);
    const ScenarioScore score = score_scenario(scenario, predicted);
    CHECK(score.total().f1() < 0.95);
    CHECK(score_scenario(scenario, read_submitted(folder / "develop/run1", scenario)) == score);
  }
}

TEST_CASE("a submission scores the same with CRLF or a byte-order mark, counted or not") {
  const TempDir folder;
  Scenario scenario{"develop", 1, random_sentences(7, 60)};
  const Sentences predicted = with_mistakes(scenario.gold, 7);
  for (int i = 0; i < 60; ++i) {
    if (i % 10 > 1) scenario.gold[i] = {scenario.gold[i].text};  // not scored
  }
  for (const std::string start : {"", "\uFEFF"}) {
    for (const std::string end : {"\n", "\r\n"}) {
      for (const bool counted : {false, true}) {
        std::string text = start, annotations;
        StandoffWriter writer;
        for (std::int64_t offset = counted && !start.empty(); const Sentence& sentence : predicted) {
          annotations += writer.lines(sentence, offset);
          text += sentence.text + end;
          offset += std::ssize(decode_utf8(sentence.text)) + (counted ? std::ssize(end) : 1);
        }
        folder.write("scenario1-main/output.txt", text);
        folder.write("scenario1-main/output.ann", annotations);
        CHECK(score_scenario(scenario, read_submitted(folder.path(), scenario)) ==
              score_scenario(scenario, predicted));
      }
    }
  }
}

TEST_CASE("renumbering and reordering entities changes no score") {
  const TempDir folder;
  const Scenario scenario{"develop", 1, random_sentences(4, 100)};
  const Sentences predicted = with_mistakes(scenario.gold, 4);
  Sentences reversed = predicted;
  for (Sentence& sentence : reversed) {
    std::ranges::reverse(sentence.entities);
    const int last = static_cast<int>(sentence.entities.size()) - 1;
    for (Relation& r : sentence.relations) r = {r.label, last - r.head, last - r.tail};
  }
  write_submission(folder.path(), scenario, reversed);
  CHECK(score_scenario(scenario, read_submitted(folder / "develop/run1", scenario)) ==
        score_scenario(scenario, predicted));
}

TEST_CASE("a submission may skip sentences, but not add them") {
  const TempDir folder;
  const Scenario scenario{"develop", 2, {{"Uno."}, {"Él, dos."}, {"Tres."}}};
  write_submission(folder.path(), scenario, {{"él dos"}});
  CHECK(read_submitted(folder / "develop/run1", scenario) == Sentences{{"Uno."}, {"él dos"}, {"Tres."}});
  write_submission(folder.path(), scenario, {{"Uno."}, {"Otra."}, {"Tres."}});
  CHECK_THAT(refusal([&] { read_submitted(folder / "develop/run1", scenario); }),
             Catch::Matchers::ContainsSubstring("output.txt:2: this sentence is not in the gold"));
}

TEST_CASE("the best score within reach leaves out what the labellers cannot learn") {
  const Sentences gold{{"a b c",
                        {{"X", {{0, 1}}}, {"X", {{2, 3}}}, {"New", {{4, 5}}}},
                        {{"r", 0, 1}, {"s", 0, 1}, {"r", 1, 2}}}};
  const Ceilings ceilings = score_ceilings(gold, {{{"X", 1}}, {{"r", 1}, {"s", 1}}});
  CHECK(ceilings.entities == Catch::Approx(2 * 2.0 / (2 + 3)));
  CHECK(ceilings.relations.value() == Catch::Approx(2 * 2.0 / (2 + 3)));
  CHECK(ceilings.pipeline.value() == Catch::Approx(2 * 3.0 / (3 + 6)));
}

}  // namespace
}  // namespace kdlab::test
