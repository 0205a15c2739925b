#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "datasets/formats/conll.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/input_limits.h"
#include "tests/support/documents.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Documents from_jsonl(std::string_view text) {
  Problems problems;
  Documents documents = parse_jsonl(text, "f", problems);
  problems.throw_if_any();
  return documents;
}

TEST_CASE("a document's JSON has the documented form") {
  Document document{
      .text = U"él tose\n Ya.",
      .entities = {{"A", {{0, 2}}, "T7"}, {"B", {{3, 5}, {6, 7}}, "T3"}, {"C", {{9, 11}}, "T4"}},
      .relations = {{"r", 1, 0}, {"s", 0, 2}},
      .name = "d"};
  cut_sentences(document, {});
  CHECK(
      to_jsonl(document) ==
      R"({"text":"él tose","entities":[{"id":"T7","label":"A","spans":[[0,2]],"text":"él"},)"
      R"({"id":"T3","label":"B","spans":[[3,5],[6,7]],"text":"to e"}],)"
      R"("relations":[{"label":"r","head":"T3","tail":"T7"}],"document":"d","sentence":0})"
      "\n"
      R"({"text":"Ya.","entities":[{"id":"T4","label":"C","spans":[[0,2]],"text":"Ya"}],"relations":[],)"
      R"("relations_across":[{"label":"s","head":{"sentence":0,"id":"T7"},"tail":{"sentence":1,"id":"T4"}}],)"
      R"("document":"d","sentence":1})"
      "\n");
  CHECK(bare(from_jsonl(R"({"text":" a ","entities":[{"label":"A","spans":[[1,2]]}]})")) ==
        Documents{{U"a", {{"A", {{0, 1}}}}}});
}

TEST_CASE("writing JSON and reading it back changes nothing") {
  const auto relations = [](const Document& document) {
    std::multiset<std::tuple<std::string, int, int>> all;
    for (const Relation& r : document.relations) all.emplace(r.label, r.head, r.tail);
    return all;
  };
  const Documents written{random_document(1, 100), random_document(2, 1), random_document(2, 30)};
  std::string lines;
  for (const Document& document : written) lines += to_jsonl(document, TextPosition{});
  Documents read = from_jsonl(lines);
  REQUIRE(read.size() == written.size());
  for (std::size_t i = 0; i < read.size(); ++i) {
    for (Entity& entity : read[i].entities) entity.id.clear();
    CHECK(read[i].name == written[i].name);
    CHECK(read[i].text + U'\n' == written[i].text);
    CHECK(read[i].entities == written[i].entities);
    CHECK(relations(read[i]) == relations(written[i]));
  }
}

TEST_CASE("a relation across sentences must stay within its document") {
  const std::string first =
      R"({"text":"a","entities":[{"id":"T1","label":"A","spans":[[0,1]]}],"document":"one"})";
  const std::string second =
      R"({"text":"b","entities":[{"id":"T1","label":"A","spans":[[0,1]]}],"relations_across":)"
      R"([{"label":"r","head":{"sentence":1,"id":"T1"},"tail":{"sentence":0,"id":"T1"}}],"sentence":1,"document":)";
  CHECK(from_jsonl(first + '\n' + second + R"("one"})").at(0).relations ==
        std::vector<Relation>{{"r", 1, 0}});
  CHECK_THAT(refusal([&] { from_jsonl(first + '\n' + second + R"("two"})"); }),
             ContainsSubstring("f:2: expected this or an earlier sentence"));
}

TEST_CASE("faulty JSON lines are each reported") {
  Problems problems;
  const Documents sentences = parse_jsonl(R"({"text":"ok"}

{"text":
[1]
{"text":"ab","entities":[{"label":"A","spans":[[0,3]]}]}
{"text":"ab","entities":[{"label":"A","spans":[[0,1]],"text":"b"}]}
{"text":"ab","entities":[{"label":"A\tB","spans":[[0,1]]}]}
{"text":"ab","relations":[{"label":"r","head":"T1","tail":"T1"}]})",
                                          "f", problems);
  CHECK(bare(sentences) == Documents{{U"ok"}});
  REQUIRE(problems.messages.size() == 6);
  for (int i = 0; i < 6; ++i)
    CHECK(problems.messages[i].starts_with("f:" + std::to_string(i + 3) + ": expected"));
}

TEST_CASE("other JSON fields are ignored, unless they are too deep or too large") {
  const auto read = [](const std::string& value) {
    return from_jsonl(R"({"x":)" + value + R"(,"text":"a"})");
  };
  CHECK(bare(read("[[[1]]]")) == Documents{{U"a"}});
  CHECK_THAT(refusal([&] { read(std::string(100'000, '[') + std::string(100'000, ']')); }),
             ContainsSubstring("f:1: a record nests deeper"));
  CHECK_THAT(refusal([&] { read(std::string(max_record_bytes, '1')); }), ContainsSubstring("over the limit"));
}

TEST_CASE("a CoNLL file gives the same sentences however it was saved") {
  const Documents expected{{U"El niño tose", {{"X", {{0, 7}}}}}, {U"# .", {{"Y", {{0, 1}}}}}};
  for (const char* text : {"El\tB-X\nniño\tI-X\ntose\tO\n\n#\tB-Y\n.\tO\n\n",
                           "\uFEFF\r\nEl  I-X \r\nniño I-X\r\ntose O\r\n \r\n\r\n# I-Y\r\n. O",
                           "El DT B-X\nniño NN E-X\ntose VB O\n\n# NN S-Y\n. . O\n"}) {
    Problems problems;
    CHECK(bare(parse_conll(text, "f", problems)) == expected);
    CHECK(problems.messages.empty());
  }
}

TEST_CASE("a column that numbers the tokens is no text") {
  Problems problems;
  CHECK(parse_conll("1\tAda\tB-PER\n2\tlives\tO\n\n1\tYes\tO\n", "f", problems) ==
        parse_conll("Ada B-PER\nlives O\n\nYes O\n", "f", problems));
  CHECK(parse_conll("1.0 Ada B-PER\n2.0 lives O\n\n1.0 Yes O\n", "f", problems) ==
        parse_conll("Ada B-PER\nlives O\n\nYes O\n", "f", problems));
  CHECK(parse_conll("1 NUM O\n\nYes X O\n", "f", problems) == parse_conll("1 O\n\nYes O\n", "f", problems));
  CHECK(problems.messages.empty());
}

TEST_CASE("the annotations of another tool's JSON are refused, not dropped") {
  CHECK_THAT(refusal([] { from_jsonl(R"({"text":"Ada","label":[[0,3,"PER"]]})"); }),
             ContainsSubstring("found \"label\""));
  CHECK(bare(from_jsonl(R"({"text":"Ada","label":"news"})")) == Documents{{U"Ada"}});
}

TEST_CASE("CoNLL documents, continued spans and faults") {
  Problems problems;
  const auto documents =
      parse_conll("-DOCSTART- O\n\na B-X\nb O\nc B-C-X\n\nd O\n\n-DOCSTART- O\n\ne O\n", "f", problems);
  REQUIRE(documents.size() == 2);
  CHECK(bare({documents[0]}) == Documents{{U"a b c", {{"X", {{0, 1}, {4, 5}}}}}, {U"d"}});
  CHECK(documents[0].sentences.at(1).line == 7);
  CHECK(documents[0].tokens.size() == 4);
  CHECK(documents[1].text == U"e");
  parse_conll("a B-X\nb Q-X\nc\nd e O\n", "f", problems);
  CHECK_THAT(refusal([&] { problems.throw_if_any(); }), ContainsSubstring("f:2: unknown tag \"Q-X\"") &&
                                                            ContainsSubstring("f:3: expected 2 columns") &&
                                                            ContainsSubstring("f:4: expected 2 columns"));
}

TEST_CASE("CoNLL that was written is read back whole") {
  for (const Document& sentence : random_sentences(3, 200)) {
    Problems problems, losses;
    const std::string written = to_conll({sentence}, losses);
    REQUIRE(to_conll(parse_conll(written, "f", problems), problems) == written);
    REQUIRE((problems.messages.empty() && problems.counts.empty()));
  }
}

}  // namespace
}  // namespace kdlab::test
