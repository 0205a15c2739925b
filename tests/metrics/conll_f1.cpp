#include "metrics/conll_f1.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <sstream>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// The notation of tools/references/conll_f1.py.
std::vector<std::string> tags_from_letters(const std::string& letters) {
  std::vector<std::string> tags;
  for (const char c : letters) {
    tags.push_back(
        c == '.' ? "O" : std::string(std::isupper(c) ? "B-" : "I-") + static_cast<char>(std::toupper(c)));
  }
  return tags;
}

TEST_CASE("CoNLL F1 equals seqeval's on random sequences") {
  std::istringstream reference(read_file(source_path("tests/references/seqeval.txt")));
  std::string gold, predicted;
  std::getline(reference, gold);
  MatchCounts sum, expected;
  int sequences = 0;
  for (; reference >> gold && gold != "all"; ++sequences) {
    reference >> predicted >> expected.correct >> expected.predicted >> expected.gold;
    const MatchCounts counts = match_tags(tags_from_letters(gold), tags_from_letters(predicted));
    CAPTURE(gold, predicted);
    REQUIRE(counts == expected);
    sum += counts;
  }
  CHECK(sequences == 3000);
  for (const double score : {sum.precision(), sum.recall(), sum.f1()}) {
    double theirs = -1;
    reference >> theirs;
    CHECK(score == Catch::Approx(theirs).epsilon(1e-12));
  }
}

TEST_CASE("a continued span counts once, and only with all its pieces") {
  const std::vector<std::string> gold{"B-X", "O", "B-C-X", "I-C-X"};
  CHECK(match_tags(gold, gold) == MatchCounts{1, 1, 1});
  CHECK(match_tags(gold, {"B-X", "O", "C-X", "C-X"}) == MatchCounts{1, 1, 1});
  CHECK(match_tags(gold, {"B-X", "O", "B-C-X", "O"}) == MatchCounts{0, 1, 1});
  CHECK(match_tags(gold, {"B-X", "O", "B-X", "I-X"}) == MatchCounts{0, 2, 1});
  CHECK(match_tags({"O"}, {"O"}).f1() == 0);
}

TEST_CASE("exact matching sees characters, not fragments") {
  const Sentence gold{.text = "ab cd ef",
                      .entities = {{"X", {{0, 5}}}, {"Y", {{6, 8}}}},
                      .relations = {{"r", 0, 1}},
                      .crossing = {"r"}};
  const Sentence same{
      gold.text, {{"Y", {{5, 8}}}, {"X", {{3, 5}, {0, 2}}}}, {{"r", 1, 0}, {"r", 1, 0}, {"r", 0, 1}}};
  CHECK(match_entities(gold, same) == MatchCounts{2, 2, 2});
  CHECK(match_relations(gold, same) == MatchCounts{1, 2, 2});
  const Sentence shorter{gold.text, {{"X", {{0, 2}}}, {"Y", {{6, 8}}}}, {{"r", 0, 1}}};
  CHECK(match_entities(gold, shorter) == MatchCounts{1, 2, 2});
  CHECK(match_relations(gold, shorter) == MatchCounts{0, 1, 2});
}

}  // namespace
}  // namespace kdlab::test
