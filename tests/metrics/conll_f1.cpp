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

Tally all_labels(const std::vector<std::string>& gold, const std::vector<std::string>& predicted) {
  Tally sum;
  for (const auto& [label, tally] : match_tags(gold, predicted)) sum += tally;
  return sum;
}

TEST_CASE("CoNLL F1 equals seqeval's on random sequences") {
  std::istringstream reference(read_file(source_path("tests/references/seqeval.txt")));
  std::string gold, predicted;
  std::getline(reference, gold);
  Tally sum, expected;
  int sequences = 0;
  for (; reference >> gold && gold != "all"; ++sequences) {
    reference >> predicted >> expected.credit >> expected.predicted >> expected.gold;
    const Tally counts = all_labels(tags_from_letters(gold), tags_from_letters(predicted));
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
  CHECK(all_labels(gold, gold) == Tally{1, 1, 1});
  CHECK(all_labels(gold, {"B-X", "O", "C-X", "C-X"}) == Tally{1, 1, 1});
  CHECK(all_labels(gold, {"B-X", "O", "B-C-X", "O"}) == Tally{0, 1, 1});
  CHECK(all_labels(gold, {"B-X", "O", "B-X", "I-X"}) == Tally{0, 2, 1});
  CHECK(all_labels({"O"}, {"O"}).f1() == 0);
}

}  // namespace
}  // namespace kdlab::test
