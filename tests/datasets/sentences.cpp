#include "datasets/sentences.h"

#include <catch2/catch_test_macros.hpp>
#include <format>

#include "datasets/abbreviations.h"
#include "datasets/corpus.h"
#include "datasets/io/composed.h"
#include "tests/support/documents.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Texts = std::vector<std::string>;

Texts cut_by(const SentenceRules& rules, std::u32string text) {
  Document document{std::move(text)};
  cut_sentences(document, rules);
  Texts texts;
  for (const Document& sentence : split_sentences(document))
    texts.push_back(encode_utf8(composed(sentence.text)));
  return texts;
}

TEST_CASE("sentences end by the rules of their language") {
  const std::u32string text = U"Vino la Sra. Ruiz. Se fue.";
  CHECK(cut_by({SentenceSplit::running, "es"}, text) == Texts{"Vino la Sra. Ruiz.", "Se fue."});
  CHECK(cut_by({SentenceSplit::running}, text).size() == 3);
  CHECK((is_language_code("es") && !is_language_code("Spanish") && !is_language_code("")));
}

TEST_CASE("training entities teach abbreviations, but not words that mostly end sentences") {
  Document training{U"Vive en Urbz. Sol y en J. Roca. Es de Lugo. Calle Lugo. Sur",
                    {{"Street", {{8, 17}}}, {"Name", {{23, 30}}}, {"Street", {{44, 59}}}}};
  for (int i = 0; i < 60; ++i) training.text += U" y de Lugo.";
  const SentenceRules rules{SentenceSplit::running, "", learn_abbreviations({training})};
  CHECK(cut_by(rules, U"En URBZ. Mar vive Ñ. Paz. Fue a Lugo. Fin.") ==
        Texts{"En URBZ. Mar vive Ñ. Paz.", "Fue a Lugo.", "Fin."});
  CHECK(cut_by(rules, U"En la Urbz.\n\nMar") == Texts{"En la Urbz.", "Mar"});
}

TEST_CASE("many short abbreviations teach that an unseen short word is one too") {
  Documents training;
  for (const char32_t* word : {U"Av", U"Pza", U"Ctra", U"Edf", U"Urb"}) {
    const SentenceRules rules{SentenceSplit::running, "", learn_abbreviations(training)};
    CHECK(cut_by(rules, U"Pso. Sol").size() == 2);
    training.push_back({word + std::u32string(U". Sol"), {{"Street", {{0, 7}}}}});
  }
  CHECK(cut_by({SentenceSplit::running, "", learn_abbreviations(training)}, U"Pso. Sol. En Burgos. Ya") ==
        Texts{"Pso. Sol. En Burgos.", "Ya"});
}

TEST_CASE("composed and decomposed text is cut alike") {
  const SentenceRules rules{SentenceSplit::running, "es",
                            learn_abbreviations({{U"Pje\u0301. Sol", {{"X", {{0, 9}}}}}})};
  CHECK(cut_by(rules, U"Él vive en Pjé. Mar. É. Paz vino.") ==
        cut_by(rules, U"E\u0301l vive en Pje\u0301. Mar. E\u0301. Paz vino."));
  CHECK(cut_by(rules, U"E\u0301l vive en Pje\u0301. Mar. Ya.").at(0) == "Él vive en Pjé. Mar.");
}

TEST_CASE("a line is cut only if it is longer than any training sentence") {
  const std::u32string text = U"It rains. Go.\nIt rains a lot today. We stay in.\n";
  CHECK(cut_by({.longest_line = 5}, text) == Texts{"It rains. Go.", "It rains a lot today.", "We stay in."});
  CHECK(cut_by({}, text).size() == 2);
}

TEST_CASE("develop and testing are cut without their entities, unless those are given") {
  const TempDir folder;
  folder.write("train/a.txt", "Ada met Bob. They sat.");
  folder.write("train/a.ann", "T1\tX 0 3\tAda\nT2\tX 8 11\tBob\nR1\tr Arg1:T1 Arg2:T2\n");
  for (const std::string split : {"dev", "test"}) {
    folder.write(split + "/a.txt", "Ada met Xq. Smith.");
    folder.write(split + "/a.ann", "T1\tX 8 17\tXq. Smith\n");
  }
  const Corpus corpus = load_corpus(folder.path(), {.sentences = SentenceSplit::running});
  CHECK(corpus.sentence_rules.longest_line == 4);
  for (const EvaluationSet& set : corpus.sets) {
    const Document& gold = set.gold.at(0);
    CHECK(is_cut(gold.entities.at(0), gold) == (set.task != Task::relations));
  }
}

TEST_CASE("sentences that a file gives are not cut again") {
  const TempDir folder;
  for (const char* split : {"train", "dev", "test"})
    folder.write(std::format("{}.conll", split), "Go O\n. O\nNow B-X\n. O\n");
  const Corpus corpus = load_corpus(folder.path(), {.sentences = SentenceSplit::running});
  CHECK(corpus.sets.back().gold.at(0).sentences.size() == 1);
}

TEST_CASE("taking documents apart and annotating their sentences keeps all within a sentence") {
  const Document document = random_document(3, 80);
  Documents annotated{document};
  annotate_sentences(annotated, [](Documents& sentences) { CHECK(sentences.size() == 80); });
  std::vector<Relation> within = document.relations;
  CHECK(std::erase_if(within, [&](const Relation& r) { return !is_within_sentence(r, document); }) > 50);
  CHECK(annotated[0].entities == document.entities);
  CHECK(annotated[0].relations == within);
}

}  // namespace
}  // namespace kdlab::test
