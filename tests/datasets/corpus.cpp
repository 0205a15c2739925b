#include "datasets/corpus.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <map>
#include <set>

#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Documents of two sentences, each of which starts with the document's number.
void write_documents(const TempDir& folder, const std::string& under, int first, int count,
                     bool relations = true) {
  for (int i = first; i < first + count; ++i) {
    folder.write(std::format("{}/d{}.txt", under, i), std::format("{0:02} tos\n{0:02} fin\n", i));
    folder.write(std::format("{}/d{}.ann", under, i), std::format("T1\tN 0 2\t{:02}\nT2\tS 3 6\ttos\n{}", i,
                                                                  relations ? "R1\tr Arg1:T1 Arg2:T2" : ""));
  }
}

std::set<int> documents_in(const Documents& sentences) {
  std::set<int> numbers;
  for (const Document& sentence : sentences) numbers.insert(std::stoi(encode_utf8(sentence.text)));
  return numbers;
}

TEST_CASE("the official corpus has its published sizes, sources and languages") {
  const Corpus corpus = load_corpus(official_corpus());
  std::size_t entities = 0, relations = 0;
  for (const Document& sentence : corpus.training) {
    entities += sentence.entities.size();
    relations += sentence.relations.size();
  }
  CHECK(split_sentences(corpus.training).size() == 1500);
  CHECK(entities == 11117);
  CHECK(relations == 10415);
  CHECK(std::ranges::count(split_sentences(corpus.develop), "en", &Document::language) == 50);
  REQUIRE(corpus.sets.size() == 6);
  std::map<std::string, int> origins;
  for (const EvaluationSet& set : corpus.sets) {
    for (const Document& sentence : set.gold) {
      if (set.split == "testing" && is_scored(set, sentence))
        ++origins[sentence.source + ' ' + sentence.language];
    }
  }
  CHECK(origins == std::map<std::string, int>{{"cord en", 150}, {"medline es", 75}, {"wikinews es", 75}});
}

TEST_CASE("a seeded split keeps documents whole and depends on its seed") {
  const TempDir folder;
  write_documents(folder, ".", 0, 20);
  const Corpus corpus = load_corpus(folder.path());
  REQUIRE(corpus.sets.size() == 6);
  const EvaluationSet& testing = corpus.sets.back();
  CHECK(documents_in(corpus.training).size() == 16);
  CHECK(documents_in(corpus.develop).size() == 2);
  CHECK(documents_in(testing.gold).size() == 2);
  CHECK(corpus.training.size() + corpus.develop.size() + testing.gold.size() == 20);
  CHECK(is_scored(testing, {U"no annotations"}));
  CHECK(load_corpus(folder.path()).hash == corpus.hash);
  CHECK(load_corpus(folder.path(), {.split_seed = 2}).hash != corpus.hash);
}

TEST_CASE("each document is tested in exactly one fold") {
  const TempDir folder;
  write_documents(folder, ".", 0, 10, false);
  std::multiset<int> tested;
  for (int fold = 1; fold <= 4; ++fold) {
    const Corpus corpus = load_corpus(folder.path(), {.folds = 4, .fold = fold});
    REQUIRE(corpus.sets.size() == 2);  // no relations
    CHECK(corpus.sets[1].task == Task::entities);
    for (const int document : documents_in(corpus.sets[1].gold)) {
      tested.insert(document);
      CHECK_FALSE(documents_in(corpus.training).contains(document));
      CHECK_FALSE(documents_in(corpus.develop).contains(document));
    }
  }
  CHECK(tested == std::multiset{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("named splits are kept, and a missing one is drawn from training") {
  const TempDir folder;
  write_documents(folder, "Train", 0, 5);
  write_documents(folder, "test/deeper", 5, 2);
  folder.write("test/._d5.txt", "\xFF");
  const Corpus corpus = load_corpus(folder.path());
  CHECK(documents_in(corpus.sets.back().gold) == std::set{5, 6});
  CHECK(documents_in(corpus.training).size() == 4);
  CHECK_THAT(refusal([&] { load_corpus(folder.path(), {.folds = 3}); }),
             ContainsSubstring("folds cannot be drawn"));
  write_documents(folder, "extra", 7, 1);
  CHECK_THAT(refusal([&] { load_corpus(folder.path()); }), ContainsSubstring("d7.txt is in no split"));
}

TEST_CASE("a split may be named by any folder, or by a word of a file's name") {
  using Names = std::pair<std::string, std::string>;
  for (const auto& [training, testing] :
       {Names{"es/train", "es/test"}, Names{"es_train", "es_test"},
        Names{"train_test/Train-1/a", "train_test/test2"}, Names{"trainset", "testset"},
        Names{"ner_train", "ner_eval"}, Names{"train", "test/staff-training"},
        Names{"training_data/train", "training_data/test"}, Names{"NCBItrainset", "CDR_TestSet"}}) {
    const TempDir folder;
    write_documents(folder, training, 0, 5);
    write_documents(folder, testing, 5, 2);
    CHECK(documents_in(load_corpus(folder.path()).sets.back().gold) == std::set{5, 6});
  }
  const TempDir folder;
  folder.write("es.train.conll", "1 B-X\n\n2 B-X\n");
  folder.write("es_dev.conll", "3 O\n");
  folder.write("es-test.conll", "4 O\n\n5 O\n");
  CHECK(documents_in(load_corpus(folder.path()).sets.back().gold) == std::set{4, 5});
  std::filesystem::rename(folder / "es-test.conll", folder / "test.csv");
  folder.write("test.csv", "4,O\n");
  CHECK_THAT(refusal([&] { load_corpus(folder.path()); }),
             ContainsSubstring("test.csv") && ContainsSubstring("looks like a test set"));
}

TEST_CASE("the config may name any paths as splits") {
  const TempDir folder, other;
  write_documents(folder, "a", 0, 5);
  write_documents(folder, "a/b", 5, 2);
  write_documents(folder, "test", 7, 1);
  write_documents(other, "c", 8, 1);
  const Corpus corpus =
      load_corpus(folder.path(), {.training = "a", .develop = other / "c", .testing = "a/b"});
  CHECK(documents_in(corpus.training) == std::set{0, 1, 2, 3, 4});
  CHECK(documents_in(corpus.develop) == std::set{8});
  CHECK(documents_in(corpus.sets.back().gold) == std::set{5, 6});
  const Corpus partly = load_corpus(folder.path(), {.develop = "a/b"});
  CHECK(documents_in(partly.training) == std::set{0, 1, 2, 3, 4});
  CHECK(documents_in(partly.sets.back().gold) == std::set{7});
}

std::string remarks_on(const Corpus& corpus) {
  std::string all;
  for (const std::string& remark : corpus.remarks) all += remark + '\n';
  return all;
}

TEST_CASE("a corpus says where its splits are from, and what they share") {
  const TempDir folder;
  folder.write("train.conll", "1 B-X\n\n2 B-X\n\n3 B-X\n");
  const auto testing = folder.write("test.iob2", "1 B-X\n\n4 B-X\n");
  folder.write("notes.md", "Hello");
  CHECK_THAT(remarks_on(load_corpus(folder.path())),
             ContainsSubstring("Split testing: " + testing.string()) &&
                 ContainsSubstring("Split develop: drawn from training") &&
                 ContainsSubstring("Not read: notes.md") &&
                 ContainsSubstring("also in training or develop: 1\n"));
}

TEST_CASE("unannotated filler is pointed out, and can be left unscored") {
  const Corpus all = load_corpus(source_path("tests/fixtures/inputs/unannotated-filler"));
  CHECK_THAT(remarks_on(all), ContainsSubstring("data.only_annotated"));
  const Corpus few =
      load_corpus(source_path("tests/fixtures/inputs/unannotated-filler"), {.only_annotated = true});
  CHECK_THAT(remarks_on(few), !ContainsSubstring("data.only_annotated"));
  const Documents scored = split_sentences(few.sets.back().gold);
  REQUIRE(scored.size() == 1);
  CHECK(scored[0].text == U"Salt harms steel.");
  CHECK(scored[0].entities.size() == 2);
}

TEST_CASE("a chance name makes no split") {
  const TempDir plain, chance;
  write_documents(plain, "a", 0, 20);
  write_documents(chance, "blood_test", 0, 20);
  for (const std::string extension : {".txt", ".ann"})
    rename(chance / ("blood_test/d0" + extension), chance / ("test" + extension));
  CHECK(documents_in(load_corpus(chance.path()).training) ==
        documents_in(load_corpus(plain.path()).training));
}

TEST_CASE("CoNLL files make a corpus of entities") {
  const TempDir folder;
  folder.write("train.txt", "1 B-X\n\n2 O\n");
  folder.write("valid.conll", "3 B-X\n");
  folder.write("TEST.IOB", "4 B-X\n");
  const Corpus corpus = load_corpus(folder.path());
  CHECK(documents_in(corpus.training) == std::set{1, 2});
  REQUIRE(corpus.sets.size() == 2);
  CHECK(documents_in(corpus.sets[0].gold) == std::set{3});
  CHECK(documents_in(corpus.sets[1].gold) == std::set{4});
}

TEST_CASE("a corpus that cannot be used says why") {
  const TempDir folder;
  const auto why = [&] { return refusal([&] { load_corpus(folder.path()); }); };
  CHECK_THAT(why(), ContainsSubstring("holds no"));
  write_documents(folder, ".", 0, 2);
  CHECK_THAT(why(), ContainsSubstring("2 different documents are too few"));
  folder.write("lone.txt", "text");
  folder.write("orphan.ann", "");
  CHECK_THAT(why(), ContainsSubstring("expected lone.ann") && ContainsSubstring("expected orphan.txt"));
}

TEST_CASE("the hash follows annotations, not ids") {
  const std::string hash = hash_documents({{U"a b", {{"X", {{0, 1}}, "T1"}}}});
  CHECK(hash_documents({{U"a b", {{"X", {{0, 1}}, "T9"}}}}) == hash);
  CHECK(hash_documents({{U"a b", {{"Y", {{0, 1}}, "T1"}}}}) != hash);
  CHECK(hash_documents({{U"a b", {{"X", {{0, 3}}, "T1"}}}}) != hash);
}

}  // namespace
}  // namespace kdlab::test
