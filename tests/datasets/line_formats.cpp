#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/formats/conll.h"
#include "datasets/formats/jsonl.h"
#include "tests/support/random_sentences.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a sentence's JSON has the documented form") {
  const Sentence sentence{"él tose", {{"A", {{0, 2}}, "T7"}, {"B", {{3, 5}, {6, 7}}, "T3"}}, {{"r", 1, 0}}};
  CHECK(to_json_line(sentence) ==
        R"({"text":"él tose","entities":[{"id":"T7","label":"A","spans":[[0,2]],"text":"él"},)"
        R"({"id":"T3","label":"B","spans":[[3,5],[6,7]],"text":"to e"}],)"
        R"("relations":[{"label":"r","head":"T3","tail":"T7"}]})");
  CHECK(from_json_line(R"({"text":" a ","entities":[{"label":"A","spans":[[1,2]]}]})") ==
        Sentence{"a", {{"A", {{0, 1}}}}});
}

TEST_CASE("writing JSON and reading it back changes nothing") {
  for (const Sentence& sentence : random_sentences(2, 200)) {
    REQUIRE(without_ids({from_json_line(to_json_line(sentence, true))})[0] == sentence);
  }
}

TEST_CASE("faulty JSON lines are each reported") {
  Problems problems;
  const Sentences sentences = parse_jsonl(R"({"text":"ok"}

{"text":
[1]
{"text":"ab","entities":[{"label":"A","spans":[[0,3]]}]}
{"text":"ab","entities":[{"label":"A","spans":[[0,1]],"text":"b"}]}
{"text":"ab","entities":[{"label":"A B","spans":[[0,1]]}]}
{"text":"ab","relations":[{"label":"r","head":"T1","tail":"T1"}]})",
                                          "f", problems);
  CHECK(sentences == Sentences{{"ok"}});
  REQUIRE(problems.messages.size() == 6);
  for (int i = 0; i < 6; ++i)
    CHECK(problems.messages[i].starts_with("f:" + std::to_string(i + 3) + ": expected"));
}

TEST_CASE("other JSON fields are ignored, however deeply they nest") {
  const std::string nested = std::string(100'000, '[') + std::string(100'000, ']');
  CHECK(from_json_line(R"({"x":)" + nested + R"(,"y":1,"text":"a"})") == Sentence{"a"});
}

TEST_CASE("a CoNLL file gives the same sentences however it was saved") {
  const std::vector<Sentences> expected{{{"El niño tose", {{"X", {{0, 2}, {3, 7}}}}}},
                                        {{"# .", {{"Y", {{0, 1}}}}}}};
  for (const char* text : {"El\tB-X\nniño\tI-X\ntose\tO\n\n#\tB-Y\n.\tO\n\n",
                           "\uFEFF\r\nEl  I-X \r\nniño I-X\r\ntose O\r\n \r\n\r\n# I-Y\r\n. O",
                           "El DT B-X\nniño NN E-X\ntose VB O\n\n# NN S-Y\n. . O\n"}) {
    Problems problems;
    CHECK(parse_conll(text, "f", problems) == expected);
    CHECK(problems.messages.empty());
  }
}

TEST_CASE("a column that numbers the tokens is no text") {
  Problems problems;
  CHECK(parse_conll("1\tAda\tB-PER\n2\tlives\tO\n\n1\tYes\tO\n", "f", problems) ==
        parse_conll("Ada B-PER\nlives O\n\nYes O\n", "f", problems));
  CHECK(parse_conll("1 NUM O\n\nYes X O\n", "f", problems) == parse_conll("1 O\n\nYes O\n", "f", problems));
  CHECK(problems.messages.empty());
}

TEST_CASE("the annotations of another tool's JSON are refused, not dropped") {
  CHECK_THAT(refusal([] { from_json_line(R"({"text":"Ada","label":[[0,3,"PER"]]})"); }),
             ContainsSubstring("found \"label\""));
  CHECK(from_json_line(R"({"text":"Ada","label":"news"})") == Sentence{"Ada"});
}

TEST_CASE("CoNLL documents, continued spans and faults") {
  Problems problems;
  const auto documents =
      parse_conll("-DOCSTART- O\n\na B-X\nb O\nc B-C-X\n\nd O\n\n-DOCSTART- O\n\ne O\n", "f", problems);
  CHECK(documents == std::vector<Sentences>{{{"a b c", {{"X", {{0, 1}, {4, 5}}}}}, {"d"}}, {{"e"}}});
  parse_conll("a O\nb Q-X\nc\nd e O\n", "f", problems);
  CHECK_THAT(refusal([&] { problems.throw_if_any(); }), ContainsSubstring("f:2: unknown tag \"Q-X\"") &&
                                                            ContainsSubstring("f:3: expected 2 columns") &&
                                                            ContainsSubstring("f:4: expected 2 columns"));
}

TEST_CASE("CoNLL that was written is read back whole") {
  for (const Sentence& sentence : random_sentences(3, 200)) {
    int left_out = 0;
    const std::string written = to_conll(sentence, left_out);
    Problems problems;
    left_out = 0;
    REQUIRE(to_conll(parse_conll(written, "f", problems).at(0).at(0), left_out) == written);
    REQUIRE(left_out == 0);
  }
}

}  // namespace
}  // namespace kdlab::test
