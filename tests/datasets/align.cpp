#include "datasets/align.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/documents.h"
#include "tests/support/refusal.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("annotations reach the gold through other white space, other documents and another order") {
  const Documents gold{{U"New York's  port.\nIt is big."}, {U"Oslo too."}};
  const Document city{U"New York 's port .", {{"LOC", {{0, 8}}}, {"X", {{12, 16}}}}, {{"r", 1, 0}}};
  const Document big{U"It is big ."}, oslo{U"Oslo too .", {{"LOC", {{0, 4}}}}};
  for (const Documents& predicted : {Documents{city, big, oslo}, Documents{oslo, city, big}}) {
    const Documents aligned = align_with_gold(predicted, gold);
    CHECK(aligned.at(0).entities == std::vector<Entity>{{"LOC", {{0, 3}, {4, 8}}}, {"X", {{12, 16}}}});
    CHECK(aligned[0].relations == city.relations);
    CHECK(aligned.at(1).entities == oslo.entities);
  }
}

TEST_CASE("equal texts are told apart by their names") {
  const Documents gold{{.text = U"a", .name = "test/x"}, {.text = U"a", .name = "test/y"}};
  const Documents aligned = align_with_gold(
      {{.text = U"a", .entities = {{"E", {{0, 1}}}}, .name = "y"}, {.text = U"a", .name = "x"}}, gold);
  CHECK((aligned[0].entities.empty() && aligned[1].entities.size() == 1));
}

TEST_CASE("a document and its own sentences align with each other") {
  const Document whole = with_solid_spans(random_document(4, 60));
  Documents sentences = split_sentences(whole);
  for (Document& sentence : sentences)
    std::erase_if(sentence.relations, std::mem_fn(&Relation::leaves_document));
  CHECK(align_with_gold(sentences, {whole}).at(0).entities == whole.entities);
  CHECK(bare(align_with_gold({whole}, sentences)) == bare({whole}));
}

TEST_CASE("texts that differ are refused with the file and line on both sides") {
  const Documents gold{{.text = U"one\ntwo three", .file = "gold.txt"}};
  const auto why = [&](const std::u32string& text) {
    return refusal([&] { align_with_gold({{.text = text, .file = "mine.txt", .line = 5}}, gold); });
  };
  CHECK(why(U"one two\ntree") == R"(mine.txt:6 has "tree", where the gold's gold.txt:2 has "three")");
  CHECK(why(U"one") == R"(gold.txt:2 has "two three", which the predictions lack)");
  CHECK_THAT(why(U"one two three four"),
             ContainsSubstring("mine.txt:5") && ContainsSubstring("the gold lacks"));
}

}  // namespace
}  // namespace kdlab::test
