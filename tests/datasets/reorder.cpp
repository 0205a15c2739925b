#include "datasets/reorder.h"

#include <catch2/catch_test_macros.hpp>
#include <set>

#include "datasets/corpus.h"
#include "tests/support/documents.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Orders = std::set<std::string>;

Orders orders_of(Document sentence, const std::string& language = "es") {
  sentence.language = language;
  Orders orders;
  for (const Document& copy : reordered_copies({sentence}, 100, WordSplit::compounds, 1))
    orders.insert(encode_utf8(copy.text));
  return orders;
}

TEST_CASE("modifiers move before their noun, and verbs and names stay as they are") {
  CHECK(orders_of({U"el dolor de la espalda baja", {{"C", {{3, 8}}}, {"C", {{15, 27}}}}, {{"r", 0, 1}}}) ==
        Orders{"el dolor de la espalda baja", "el dolor de la baja espalda", "el baja espalda dolor"});
  CHECK(orders_of({U"una caída grave", {{"A", {{4, 9}}}, {"C", {{10, 15}}}}, {{"r", 0, 1}}}) ==
        Orders{"una caída grave", "una grave caída"});
  CHECK(orders_of({U"come fruta", {{"A", {{0, 4}}}, {"C", {{5, 10}}}}, {{"r", 0, 1}}}).size() == 1);
  CHECK(orders_of({U"el niño tose", {{"C", {{3, 7}}}, {"A", {{8, 12}}}}, {{"r", 1, 0}}}).size() == 1);
  CHECK(orders_of({U"sore throat", {{"C", {{0, 11}}}}}, "en").size() == 1);
  CHECK(orders_of({U"sore throat", {{"C", {{0, 11}}}}}, "").size() == 1);
  CHECK(orders_of({U"sore throat", {{"C", {{0, 11}}}}}).size() == 2);
  CHECK(orders_of({U"en Costa Rica", {{"C", {{3, 13}}}}}).size() == 1);
  CHECK(orders_of({U"tos fiebre", {{"C", {{0, 3}}}, {"C", {{4, 10}}}}}).size() == 1);
}

TEST_CASE("a reordered copy keeps every relation, and every entity its words but for links") {
  const auto words_in = [](const Entity& entity, const Document& sentence) {
    const std::vector<Word> words = split_words(sentence.text);
    std::multiset<std::string> texts;
    for (const int word : words_of(entity, words)) texts.insert(words[word].text);
    for (const char* link : {"de", "del", "la", "las", "los", "un", "una"}) texts.erase(link);
    return texts;
  };
  Documents sentences = split_sentences(load_corpus(source_path("datasets/sample")).training);
  std::ranges::move(random_sentences(7, 200), std::back_inserter(sentences));
  for (Document& sentence : sentences) sentence.language = "es";
  const Documents copies = reordered_copies(sentences, 1, WordSplit::punctuation, 3);
  REQUIRE(copies.size() == sentences.size());
  for (std::size_t i = 0; i < copies.size(); ++i) {
    REQUIRE(copies[i].relations == sentences[i].relations);
    for (std::size_t e = 0; e < sentences[i].entities.size(); ++e)
      REQUIRE(words_in(copies[i].entities.at(e), copies[i]) ==
              words_in(sentences[i].entities[e], sentences[i]));
  }
  CHECK(reordered_copies(sentences, 1, WordSplit::punctuation, 3) == copies);
  CHECK(reordered_copies(sentences, 1, WordSplit::punctuation, 4) != copies);
}

}  // namespace
}  // namespace kdlab::test
