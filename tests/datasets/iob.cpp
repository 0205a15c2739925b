#include "datasets/iob.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "datasets/io/input_error.h"
#include "datasets/tags.h"

namespace kdlab::test {
namespace {

using Strings = std::vector<std::string>;

Strings word_texts(std::string_view text, WordSplit split = WordSplit::punctuation) {
  Strings texts;
  for (const Word& word : split_words(decode_utf8(text), split)) texts.push_back(word.text);
  return texts;
}

TEST_CASE("punctuation is split from words, and marks stay with their letters") {
  CHECK(word_texts("word, x") == word_texts("word , x"));
  CHECK(word_texts(" ¿COVID-19?\u00A0e\u0301l 👍🏽漢字") ==
        Strings{"¿", "COVID", "-", "19", "?", "él", "👍🏽", "漢", "字"});
  CHECK(word_texts("¿COVID-19? sí", WordSplit::whitespace) == Strings{"¿COVID-19?", "sí"});
  CHECK(split_words(U"🙂 niño").at(1).span == Span{2, 6});
  CHECK(split_words(U" \t").empty());
}

TEST_CASE("compounds keep hyphenated words and numbers whole") {
  CHECK(word_texts("(SARS-CoV-2), pre- y -1 3.5% 1,000, 10:30 a.b 7.", WordSplit::compounds) ==
        Strings{"(", "SARS-CoV-2", ")", ",", "pre", "-", "y", "-", "1", "3.5%", "1,000", ",", "10:30", "a",
                ".", "b", "7", "."});
}

TEST_CASE("the Penn Treebank's names of brackets are read as brackets") {
  const auto words =
      words_in({.text = U"-LRB- a-b -RSB-", .tokens = {{0, 5}, {6, 9}, {10, 15}}}, WordSplit::punctuation);
  CHECK(std::ranges::equal(words, Strings{"(", "a", "-", "b", "]"}, {}, &Word::text));
  CHECK(words.back().span == Span{10, 15});
}

TEST_CASE("tags become entities of one span") {
  const auto words = split_words(U"el COVID-19 grave mata");
  CHECK(from_iob({"O", "I-X", "I-X", "I-X", "I-X", "I-Y"}, words, {1, 1, 0.5F, 0.5F, 1, 0.25F}) ==
        std::vector<Entity>{{"X", {{3, 17}}, "", 0.75F}, {"Y", {{18, 22}}, "", 0.25F}});
}

TEST_CASE("IOB keeps what it can of overlaps and gaps, and counts them") {
  const auto words = split_words(U"dolor de pie y mano");
  const Entity foot{"X", {{0, 12}}}, hand{"X", {{0, 8}, {15, 19}}}, nested{"Y", {{9, 12}}};
  const IobTags iob = to_iob({nested, hand, foot}, words);
  CHECK(iob.tags == Strings{"B-X", "I-X", "I-X", "O", "B-X"});
  CHECK(iob.left_out == 2);
  CHECK(to_iob({foot}, words).left_out == 0);
  CHECK(to_iob({{"X", {{0, 3}}}}, words).left_out == 1);  // part of a word
}

TEST_CASE("every tag scheme gives the same chunks") {
  const std::vector<Chunk> chunks{{"X", {{0, 2}}}, {"X", {{2, 3}}}, {"X", {{3, 4}}}, {"Y", {{5, 8}}}};
  CHECK(chunks_of({"B-X", "I-X", "B-X", "B-X", "O", "B-Y", "I-Y", "I-Y"}) == chunks);
  CHECK(chunks_of({"I-X", "I-X", "B-X", "B-X", "O", "I-Y", "I-Y", "I-Y"}) == chunks);
  CHECK(chunks_of({"B-X", "E-X", "S-X", "S-X", "O", "B-Y", "I-Y", "E-Y"}) == chunks);
  CHECK(chunks_of({"B-X", "L-X", "U-X", "U-X", "O", "B-Y", "I-Y", "L-Y"}) == chunks);
  for (const char* tag : {"Q-X", "B-", "X", "", "b-X", "B_X"}) CHECK_THROWS_AS(chunks_of({tag}), InputError);
}

}  // namespace
}  // namespace kdlab::test
