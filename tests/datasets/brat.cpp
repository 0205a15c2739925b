#include "datasets/formats/brat.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>

#include "datasets/corpus.h"
#include "datasets/formats/brat_lines.h"
#include "datasets/io/input_limits.h"
#include "tests/support/documents.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// As training data is read.
Documents read_whole(const std::filesystem::path& file, SentenceSplit split = SentenceSplit::lines) {
  Document document = read_documents(file).at(0);
  cut_sentences(document, {.split = split});
  document = with_whole_entities(document);
  Problems problems;
  check_limits(document, problems);
  problems.throw_if_any();
  return bare({document});
}

Documents read_pair(const std::string& text, const std::string& annotations,
                    Reading reading = Reading::strict, SentenceSplit split = SentenceSplit::lines) {
  const TempDir folder;
  folder.write("a.ann", annotations);
  const auto file = folder.write("a.txt", text);
  return reading == Reading::strict ? read_whole(file, split) : bare(read_brat_lines(file));
}

std::string pair_refusal(const std::string& text, const std::string& annotations,
                         Reading reading = Reading::strict) {
  return refusal([&] { read_pair(text, annotations, reading); });
}

std::string cough_annotations(int cough, int asthma) {
  return std::format("T1\tSign {} {}\ttos\nT2\tIllness {} {}\tasma\nR1\tcauses Arg1:T2 Arg2:T1\n", cough,
                     cough + 3, asthma, asthma + 4);
}

TEST_CASE("a pair gives the same sentences however it was saved") {
  const Documents expected{
      {U"Ole\u0301 🙂"},
      {U"La tos del asma.", {{"Sign", {{3, 6}}, "T1"}, {"Illness", {{11, 15}}, "T2"}}, {{"causes", 1, 0}}}};
  for (const Reading reading : {Reading::strict, Reading::lenient}) {
    const auto read = [&](const std::string& text, int cough) {
      return read_pair(text, cough_annotations(cough, cough + 8), reading);
    };
    CHECK(read("Ole\u0301 🙂\nLa tos del asma.\n", 10) == expected);
    CHECK(read("Ole\u0301 🙂\nLa tos del asma.", 10) == expected);
    CHECK(read("Ole\u0301 🙂\rLa tos del asma.\r", 10) == expected);
    CHECK(read("\n Ole\u0301 🙂\t\n  \n  La tos del asma. \n\n", 18) == expected);
    for (const int counted : {0, 1}) {
      CHECK(read("Ole\u0301 🙂\r\nLa tos del asma.\r\n", 10 + counted) == expected);
      CHECK(read("\uFEFFOle\u0301 🙂\nLa tos del asma.\n", 10 + counted) == expected);
      CHECK(read("\uFEFFOle\u0301 🙂\r\nLa tos del asma.\r\n", 11 + counted) == expected);
    }
    CHECK(read_pair(
              "Ole\u0301 🙂\nLa tos del asma.\n",
              "\uFEFFT1\tSign 10 13\ttos \r\n\r\nT2\tIllness 18 22\tasma\t\r\nR1\tcauses Arg1:T2 Arg2:T1\t",
              reading) == expected);
  }
}

TEST_CASE("offsets in other units and text in other encodings are refused by name") {
  const std::string text = "Ole\u0301 🙂\nLa tos del asma.\n";
  for (const Reading reading : {Reading::strict, Reading::lenient}) {
    CHECK_THAT(pair_refusal(text, cough_annotations(11, 19), reading),
               ContainsSubstring("a.ann:1: ") && ContainsSubstring("UTF-16"));
    CHECK_THAT(pair_refusal(text, cough_annotations(14, 22), reading), ContainsSubstring("count bytes"));
    CHECK_THAT(pair_refusal("Hola\nni\xF1o\n", "", reading), ContainsSubstring("a.txt:2: not UTF-8"));
    CHECK_THAT(pair_refusal(std::string("H\0i\0", 4), "", reading), ContainsSubstring("a.txt:1: not UTF-8"));
    CHECK_THAT(pair_refusal("año", "\nT1\tX 0 3\ta\xF1o", reading), ContainsSubstring("a.ann:2: not UTF-8"));
  }
}

TEST_CASE("every kind of line is accepted, before or after what it refers to") {
  const Document sentence =
      read_pair("a b c d",
                "R1\tis-a Arg2:T3 Arg1:E1\n*\tsame-as T2 T3 T4\nA1\tNegated E1\nM1\tLevel T1 High\n"
                "N1\tReference T2 Wiki:1\tb\n#1\tAnnotatorNotes T1\tsee\tthis\n"
                "E1\tAct:T1 Theme:T2 Theme2:E2\nE2\tAct:T4\nR2\tis-a Arg1:T1 Arg2:T3\n"
                "T1\tAct 0 1\ta\nT2\tX 2 3\tb\nT3\tX 4 5\tc\nT4\tAct 6 7\td\n")
          .at(0);
  CHECK(sentence.relations == std::vector<Relation>{{"theme", 0, 1},
                                                    {"theme", 0, 3},
                                                    {"is-a", 0, 2},
                                                    {"same-as", 1, 2},
                                                    {"same-as", 1, 3},
                                                    {"same-as", 2, 3}});
}

TEST_CASE("faults in training data are named with file, line, expected and found") {
  const std::string text = "La tos\n", first = "T1\tX 0 2\tLa\n";
  const auto fault = [&](const std::string& line) { return pair_refusal(text, first + line); };
  CHECK_THAT(fault("T2\tX 3 5\ttos"),
             ContainsSubstring("a.ann:2: expected \"tos\"") && ContainsSubstring("found \"to\""));
  CHECK_THAT(fault("T1\tX 3 6\ttos"), ContainsSubstring("a.ann:2: expected a new id, found T1"));
  CHECK_THAT(fault("R1\tx Arg1:T1 Arg2:T9"),
             ContainsSubstring("a.ann:2: expected the id") && ContainsSubstring("T9"));
  CHECK_THAT(fault("T2\tX 3 60\ttos"), ContainsSubstring("a.ann:2: ") && ContainsSubstring("past its end"));
  CHECK_THAT(fault("T2\tX 2 3\t "), ContainsSubstring("a.ann:2: expected fragments that cover some text"));
  for (const char* line : {"T2 X 3 6 tos", "T2\tX 3\ttos", "T2\tX -1 6\ttos", "T2\tX 3 99999999999\ttos",
                           "R1\tx T1 T1", "hello"}) {
    CHECK_THAT(fault(line), ContainsSubstring("a.ann:2: expected"));
  }
}

TEST_CASE("for scoring, offsets decide and relations that lead nowhere are dropped") {
  const Documents sentences = read_pair(
      "La tos\nEl asma\n", "T1\tX 3 6\twrong\nT2\tX 6 9\tEl\nR1\tx Arg1:T1 Arg2:T2\nR2\tx Arg1:T1 Arg2:T9\n",
      Reading::lenient);
  CHECK(sentences == Documents{{U"La tos", {{"X", {{3, 6}}, "T1"}}}, {U"El asma", {{"X", {{-1, 2}}, "T2"}}}});
}

TEST_CASE("running text for training is split between sentences, never inside an entity") {
  const std::string text = "Title\n\nMr. Roe has\nasthma. It is E. Coli now. Rest.\n";
  const std::string annotations = "T1\tX 19 25\tasthma\nT2\tX 33 40\tE. Coli\nR1\tcauses Arg1:T2 Arg2:T1\n";
  const Documents expected{{U"Title"},
                           {U"Mr. Roe has\nasthma.", {{"X", {{12, 18}}, "T1"}}},
                           {.text = U"It is E. Coli now.",
                            .entities = {{"X", {{6, 13}}, "T2"}},
                            .relations = {{"causes", 0, Relation::elsewhere}}},
                           {U"Rest."}};
  CHECK(read_pair(text, annotations, Reading::strict, SentenceSplit::running) == expected);
  CHECK(read_pair("Title\r\n\r\nMr. Roe has\r\nasthma. It is E. Coli now. Rest.\r\n", annotations,
                  Reading::strict, SentenceSplit::running) == expected);
  CHECK(read_pair("Go home. Now.", "", Reading::strict, SentenceSplit::running).size() == 2);
  CHECK(read_pair("Go home. Now.", "T1\tX 3 12\thome. Now", Reading::strict, SentenceSplit::running).size() ==
        1);
}

TEST_CASE("a span across a line break joins the lines, and is written as a fragment per line") {
  const Documents sentences = read_pair("the sore\nthroat\nends\n", "T1\tX 4 15\tsore throat\n");
  REQUIRE(sentences.size() == 2);
  CHECK(StandoffWriter().lines(sentences[0], 100) == "T1\tX 104 108;109 115\tsore throat\n");
  CHECK(to_brat(sentences).text == "the sore throat\nends\n");
}

TEST_CASE("an empty text column leaves it to the offsets, which count as brat does") {
  const Documents expected{{U"La"}, {U"tos", {{"X", {{0, 3}}, "T1"}}}};
  CHECK(read_pair("La\ntos", "T1\tX 3 6\t\n") == expected);
  CHECK(read_pair("La\r\ntos", "T1\tX 4 7") == expected);
}

TEST_CASE("the members of a * line are all related, without direction") {
  const TempDir folder;
  const std::string entities = "T1\tX 0 1\ta\nT2\tX 2 3\tb\nT3\tX 4 5\tc\n";
  folder.write("a.ann", entities + "*\tAlias T1 T2 T3\n");
  const auto text = folder.write("a.txt", "a b c");
  const Documents read = read_documents(text);
  CHECK(to_brat(read).annotations == entities + "*\tAlias T1 T2\n*\tAlias T1 T3\n*\tAlias T2 T3\n");
  CHECK(evaluation_sets("testing", read, true, {}).at(0).symmetric == Labels{"Alias"});
  CHECK(read_brat_lines(text).at(0).relations == std::vector<Relation>{{"Alias", 0, 1}, {"Alias", 0, 2}});
}

TEST_CASE("labels are written in the characters that brat accepts, and read back as they were") {
  for (const std::string label :
       {"Alérgeno", "Disease.Chronic", "Job Title", "a_x00E9_", "_x_é🙂", "is-a_2"}) {
    const BratPair pair = to_brat({{U"a", {{label, {{0, 1}}}}, {{label, 0, 0}}}});
    CHECK_THAT(pair.annotations,
               Catch::Matchers::Matches("T1\t([A-Za-z0-9_-]+) 0 1\ta\nR1\t\\1 Arg1:T1 Arg2:T1\n"));
    CHECK(read_pair(pair.text, pair.annotations) ==
          Documents{{U"a", {{label, {{0, 1}}, "T1"}}, {{label, 0, 0}}}});
  }
}

TEST_CASE("input past a limit is refused") {
  CHECK(pair_refusal(std::string(max_sentence_length, 'a'), "") == "accepted");
  CHECK_THAT(pair_refusal("a\n" + std::string(max_sentence_length + 1, 'a'), ""),
             ContainsSubstring("a.txt:2: a sentence is over the limit"));
  std::string annotations;
  for (std::size_t i = 0; i <= max_sentence_entities; ++i) annotations += std::format("T{}\tX 0 1\ta\n", i);
  CHECK_THAT(pair_refusal("a", annotations), ContainsSubstring("1001 entities"));
  const TempDir folder;
  folder.write("a.ann", "");
  std::filesystem::resize_file(folder.write("a.txt", ""), max_file_bytes + 1);
  CHECK_THAT(refusal([&] { read_whole(folder / "a.txt"); }), ContainsSubstring("128 MiB"));
}

TEST_CASE("writing BRAT and reading it back changes nothing") {
  const TempDir folder;
  const Documents sentences = random_sentences(1, 300);
  write_brat(folder / "a.txt", sentences);
  CHECK(without_ids(read_whole(folder / "a.txt")) == sentences);
  CHECK(without_ids(read_brat_lines(folder / "a.txt")) == sentences);
}

}  // namespace
}  // namespace kdlab::test
