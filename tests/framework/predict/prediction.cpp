#include "framework/predict/prediction.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <sstream>

#include "datasets/formats/brat.h"
#include "datasets/formats/formats.h"
#include "datasets/io/files.h"
#include "datasets/io/text.h"
#include "datasets/windows.h"
#include "framework/predict/text_stream.h"
#include "framework/predict/trained_model.h"
#include "tests/support/documents.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Stands in for a model: every "tos" is an entity unless some are given, and the first two are related.
void mark_coughs(Documents& documents) {
  annotate_sentences(documents, [](Documents& sentences) {
    for (Document& sentence : sentences) {
      const bool given = !sentence.entities.empty();
      for (const Word& word : tokens_of(sentence)) {
        if (!given && word.text == "tos") sentence.entities.push_back({"Sign", {word.span}, "", 0.5F});
      }
      if (sentence.entities.size() > 1) sentence.relations.push_back({"causes", 0, 1});
    }
  });
}

std::string predict_coughs(const PredictionJob& job) {
  std::ostringstream printed;
  predict_files(job, mark_coughs, printed);
  return printed.str();
}

using LocatedTexts = std::vector<std::tuple<std::string, std::int64_t, std::size_t, std::int64_t>>;

void add_located(LocatedTexts& texts, const Document& part, TextPosition before) {
  for (const auto& [span, line] : part.sentences)
    texts.emplace_back(encode_utf8(slice(part.text, span)), before.offset + span.start, line,
                       before.sentence++);
}

LocatedTexts located_in_whole(const std::string& text, const SentenceRules& rules) {
  Document whole{decode_utf8(text)};
  cut_sentences(whole, rules);
  LocatedTexts texts;
  add_located(texts, whole, {});
  return texts;
}

LocatedTexts located_in_stream(const std::string& text, const SentenceRules& rules, std::size_t block) {
  std::size_t next = 0;
  const auto read = [&] {
    return text.substr(std::min(std::exchange(next, next + block), text.size()), block);
  };
  LocatedTexts texts;
  stream_sentences(read, "", rules,
                   [&](const Document& part, TextPosition before) { add_located(texts, part, before); });
  return texts;
}

TEST_CASE("a stream gives the sentences of the whole text, wherever its blocks end") {
  const std::vector<std::string> joints{". El ", ".\r\n",        "\n",         "\r\n\r\n",
                                        "? ",    " etc. 12 34 ", ". Mr. Roe ", "\n \n\n"};
  std::string text = "\uFEFF";
  std::mt19937 random(5);
  for (const Document& sentence : random_sentences(5, 60))
    text += encode_utf8(sentence.text) + joints[random() % joints.size()];
  for (const SentenceRules& rules :
       {SentenceRules{}, {.longest_line = 12}, {SentenceSplit::running, "es", {"asma."}}}) {
    const LocatedTexts expected = located_in_whole(text, rules);
    REQUIRE(expected.size() > 20);
    for (const std::size_t block : {1, 7, 100, 100'000})
      CHECK(located_in_stream(text, rules, block) == expected);
  }
}

TEST_CASE("a stream gives the windows of the whole text, wherever its blocks end") {
  std::string text;
  for (const Document& sentence : random_sentences(6, 80)) text += encode_utf8(sentence.text) + "\n\n";
  const SentenceRules rules{.window = 30};
  const auto add_windows = [&](std::vector<std::u32string>& texts, const Document& part) {
    for (const Document& window : split_windows({part}, rules.window)) texts.push_back(window.text);
  };
  Document whole{.text = decode_utf8(text)};
  cut_sentences(whole, rules);
  std::vector<std::u32string> expected;
  add_windows(expected, whole);
  REQUIRE((expected.size() > 5 && expected.size() < 60));
  for (const std::size_t block : {1, 7, 100, 100'000}) {
    std::vector<std::u32string> streamed;
    std::size_t next = 0;
    stream_sentences(
        [&] { return text.substr(std::min(std::exchange(next, next + block), text.size()), block); }, "",
        rules, [&](const Document& part, TextPosition) { add_windows(streamed, part); });
    CHECK((streamed == expected));
  }
}

TEST_CASE("a line of many sentences is streamed, however long") {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "It goes on and on again. ";
  const LocatedTexts streamed = located_in_stream(text + "\nEnd.", {.longest_line = 20}, 32'768);
  CHECK(streamed.size() == 5001);
  CHECK(streamed == located_in_whole(text + "\nEnd.", {.longest_line = 20}));
}

TEST_CASE("an endless sentence is refused without being read to its end") {
  for (const SentenceSplit split : {SentenceSplit::lines, SentenceSplit::running}) {
    CHECK_THAT(refusal([&] {
                 stream_sentences([] { return std::string(30'000, 'a'); }, "f", {split},
                                  [](const auto&, auto) {});
               }),
               ContainsSubstring("f:1: a sentence is over the limit"));
  }
}

TEST_CASE("predictions refer to each file as it is") {
  const TempDir folder;
  const std::string text = "\uFEFF🙂 tos\r\n\r\n  tos y tos";
  folder.write("in/deep/a.txt", text);
  folder.write("in/empty.txt", "");
  for (int time = 0; time < 2; ++time) predict_coughs({folder / "in", folder / "in/out"});
  CHECK(read_file(folder / "in/out/deep/a.txt") == text);
  CHECK(read_file(folder / "in/out/deep/a.ann") ==
        "T1\tSign 3 6\ttos\nT2\tSign 12 15\ttos\nT3\tSign 18 21\ttos\nR1\tcauses Arg1:T2 Arg2:T3\n");
  CHECK(read_file(folder / "in/out/empty.ann").empty());
  CHECK_FALSE(std::filesystem::exists(folder / "in/out/out"));
  CHECK_THAT(read_file(folder / "in/out/annotation.conf"),
             ContainsSubstring("[entities]\nSign\n") &&
                 ContainsSubstring("\ncauses\tArg1:<ENTITY>, Arg2:<ENTITY>\n"));

  std::filesystem::remove_all(folder / "in/out");
  const std::string printed = predict_coughs({folder / "in"});
  CHECK_THAT(printed, ContainsSubstring(R"("spans":[[2,5]],"text":"tos","confidence":0.5})") &&
                          ContainsSubstring(R"(a.txt","line":3,"offset":12})"));
  predict_coughs({.input = folder / "in", .out = folder / "json", .jsonl = true});
  CHECK(printed.starts_with(read_file(folder / "json/deep/a.jsonl")));
}

TEST_CASE("files of sentences or tokens are annotated as they are cut") {
  const TempDir folder;
  const SentenceRules running{SentenceSplit::running};
  const std::string tags = "La O\ntos B-Old\n. O\nOtra O\ntos O\n\nanti-tos O\n";
  for (const char* name : {"a.conll", "test.txt"}) {
    const TempDir out;
    predict_coughs({.input = folder.write(name, tags), .out = out.path(), .sentence_rules = running});
    const std::filesystem::path text = out / std::filesystem::path(name).replace_extension(".txt");
    CHECK(read_file(text) == "La tos . Otra tos\nanti-tos\n");
    CHECK(read_file(annotation_file(text)) ==
          "T1\tSign 3 6\ttos\nT2\tSign 14 17\ttos\nR1\tcauses Arg1:T1 Arg2:T2\n");
  }
  CHECK_THAT(predict_coughs({folder.write("test.txt", "Take vitamin B-12\n")}),
             ContainsSubstring("Take vitamin B-12"));

  folder.write(
      "json/a.jsonl",
      R"({"text":"Uno. Dos.","entities":[{"label":"A","spans":[[0,3]]},{"label":"B","spans":[[5,8]]}]})");
  CHECK_THAT(predict_coughs({.input = folder / "json", .sentence_rules = running, .given_entities = true}),
             ContainsSubstring(R"({"label":"causes","head":"T1","tail":"T2")"));
}

TEST_CASE("every format is annotated, with or without annotations of its own") {
  for (const auto& [name, content] : {std::pair{"a.conll", "La\ntos\n\nYa\n"},
                                      {"a.testb", "La O\ntos B-X\n"},
                                      {"a.txt", "1|t|La tos\n"},
                                      {"a.jsonl", R"({"tokens":["La","tos"],"ner_tags":[0,3]})"},
                                      {"a.json", R"([{"tokens":["La","tos"]}])"},
                                      {"a.json", R"({"sentences":[["La","tos"]]})"},
                                      {"a.json", R"([{"data":{"text":"La tos"}}])"}}) {
    CAPTURE(content);
    const TempDir folder;
    folder.write(name, content);
    CHECK(predict_coughs({folder.path()})
              .starts_with(R"({"text":"La tos","entities":[{"id":"T1","label":"Sign")"));
  }
}

TEST_CASE("predictions are written for other tools") {
  for (const char* name : {"spert", "dygie", "label-studio"}) {
    const TempDir folder;
    predict_coughs(
        {.input = folder.write("a.txt", "tos y tos"), .out = folder / "out", .format = format_named(name)});
    Problems problems;
    const auto written = folder / "out/a.json";
    REQUIRE(format_of(written) == format_named(name));
    CHECK(bare(format_named(name)->read(written, {}, problems)) ==
          Documents{{U"tos y tos", {{"Sign", {{0, 3}}}, {"Sign", {{6, 9}}}}, {{"causes", 0, 1}}}});
  }
}

TEST_CASE("inputs that differ only by extension keep their own results") {
  const TempDir folder;
  for (const std::string name : {"n.en", "n.es"}) {
    folder.write(name, "tos " + name);
    predict_coughs({.input = folder / name, .out = folder / "out"});
  }
  CHECK(read_file(folder / "out/n.en.txt") == "tos n.en");
  CHECK(read_file(folder / "out/n.es.txt") == "tos n.es");
}

TEST_CASE("given entities keep their ids and offsets") {
  const TempDir folder;
  folder.write("a.ann", "T8\tX 3 4\tb\nT5\tY 5 10\tc d\nR1\told Arg1:T5 Arg2:T8\n");
  predict_coughs(
      {.input = folder.write("a.txt", "a\r\nb c \r\nd\r\n"), .out = folder / "out", .given_entities = true});
  CHECK(read_file(folder / "out/a.ann") ==
        "T8\tX 3 4\tb\nT5\tY 5 7;9 10\tc  d\nR1\tcauses Arg1:T8 Arg2:T5\n");
}

TEST_CASE("only untouched predictions are overwritten") {
  const TempDir folder;
  const PredictionJob in_place{folder.path(), folder.path()};
  folder.write("annotation.conf", "mine");
  folder.write("a.txt", "tos");
  predict_coughs(in_place);
  folder.write("a.txt", "la tos");
  predict_coughs(in_place);
  CHECK(read_file(folder / "a.ann") == "T1\tSign 3 6\ttos\n");
  CHECK(read_file(folder / "annotation.conf") == "mine");

  const TempDir other;
  CHECK_THAT(refusal([&] { predict_coughs({other.write("a.txt", "otra"), folder.path()}); }),
             ContainsSubstring("will not overwrite") && ContainsSubstring("a.txt"));
  folder.write("a.ann", "T1\tCorrected 3 6\ttos\n");
  folder.write("0.txt", "tos");
  CHECK_THAT(refusal([&] { predict_coughs(in_place); }), ContainsSubstring("will not overwrite"));
  CHECK(read_file(folder / "a.ann") == "T1\tCorrected 3 6\ttos\n");
  CHECK_FALSE(std::filesystem::exists(folder / "0.ann"));
}

TEST_CASE("a file that is not UTF-8 and a sentence that is too dense are named, and the rest is annotated") {
  const TempDir folder;
  folder.write("in/a.txt", std::string(40'000, '\n') + "ni\xF1o");
  folder.write("in/b.txt", "tos\ntos tos tos\nla tos\n");
  std::ostringstream printed;
  const auto refuse_dense = [](Documents& documents) {
    mark_coughs(documents);
    for (const Document& sentence : split_sentences(documents)) {
      if (sentence.entities.size() > 2)
        throw DenseSentence(std::format("{}:{}: dense", sentence.file, sentence.line));
    }
  };
  const PredictionTotals totals = predict_files({folder / "in", folder / "out"}, refuse_dense, printed);
  REQUIRE(totals.failures.size() == 2);
  CHECK_THAT(totals.failures[0] + totals.failures[1],
             ContainsSubstring("a.txt:40001: not UTF-8") && ContainsSubstring("b.txt:2: dense"));
  CHECK(read_file(folder / "out/b.ann") == "T1\tSign 0 3\ttos\nT2\tSign 19 22\ttos\n");
  CHECK(files_under(folder / "out").size() == 3);  // with annotation.conf, and nothing of a.txt
}

TEST_CASE("an exported model is read back, and replaces nothing") {
  const TempDir folder;
  const TrainedModel model{"run",
                           {{"entities", folder.write("e/weights", "1").parent_path()},
                            {"relations", folder.write("r/weights", "2").parent_path()}},
                           {SentenceSplit::running, "es", {"avda."}, 40},
                           "int8",
                           {{"min_confidence", 0.25}, {"none_bias_given", -1}},
                           {"near"}};
  export_model(model, folder / "model/");
  const TrainedModel read = read_trained_model(find_model_folder(folder / "model", folder / "no-results"));
  CHECK(read_file(read.models.at(0).path / "weights") + read_file(read.models.at(1).path / "weights") ==
        "12");
  CHECK(std::tie(read.sentence_rules, read.precision, read.decoding, read.symmetric) ==
        std::tie(model.sentence_rules, model.precision, model.decoding, model.symmetric));
  CHECK_THAT(refusal([&] { export_model(model, folder / "e"); }), ContainsSubstring("exists already"));
  folder.write("model/kdlab.json", R"({"format": 99})");
  CHECK_THAT(refusal([&] { read_trained_model(folder / "model"); }), ContainsSubstring("newer kdlab"));
}

}  // namespace
}  // namespace kdlab::test
