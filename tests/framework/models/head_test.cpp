#include "framework/models/labellers.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <numeric>
#include <ostream>
#include <random>

#include "datasets/io/input_error.h"
#include "framework/models/sentence_head.h"

// libtorch prints any vector by its elements, and Catch then takes that way.
namespace kdlab {
std::ostream& operator<<(std::ostream& out, const Entity& entity) {
  out << entity.label;
  for (const Span span : entity.spans) out << ' ' << span.start << '-' << span.end;
  return out;
}
std::ostream& operator<<(std::ostream& out, const Relation& relation) {
  return out << relation.label << ' ' << relation.head << '>' << relation.tail;
}
}  // namespace kdlab

namespace kdlab::test {
namespace {

using Numbers = std::vector<int>;

const Document asthma{.text = U"mild asthma hurts lungs",
                      .entities = {{"Concept", {{5, 11}}}, {"Concept", {{0, 11}}}, {"Action", {{12, 17}}}},
                      .relations = {{"subject", 2, 1}, {"target", 2, 1}, {"is-a", 1, 0}, {"is-a", 0, 0}}};

/// Word i is the piece 10 + i, and word 1 has a second piece, 99.
Tokens numbered(const Document& sentence) {
  Tokens tokens{.words = split_words(sentence.text)};
  for (int i = 0; i < std::ssize(tokens.words); ++i) tokens.pieces.push_back({10 + i});
  tokens.pieces[1].push_back(99);
  return tokens;
}

std::shared_ptr<SentenceHead> as_sentence_head(std::shared_ptr<Head> head) {
  return std::dynamic_pointer_cast<SentenceHead>(std::move(head));
}

std::shared_ptr<SentenceHead> relation_head(const std::string& labeller, int room = 510, double keep = 1,
                                            const Labels& symmetric = {}) {
  return as_sentence_head(labeller_named(labeller).make_head({.types = {"is-a", "subject", "target"},
                                                              .entity_types = {"Action"},
                                                              .symmetric = symmetric,
                                                              .first_marker = 1000,
                                                              .settings = {{"keep_unrelated", keep}}},
                                                             {8, room}));
}

/// Decodes outputs that give `sure` to the label of each of `labels`, and the rest to the first label.
Document decoded(const SentenceHead& head, Document sentence, const Numbers& labels, float sure,
                 double bias = 0) {
  std::size_t used = 0;
  std::vector<float> row;
  sentence.relations.clear();
  head.decode(sentence, numbered(sentence),
              [&] {
                row.assign(head.labels().size(), 0);
                row[0] = 1 - sure;
                row[labels.at(used++)] += sure;
                return std::span<const float>(row);
              },
              {{{"none_bias_predicted", bias}}});
  CHECK(used == labels.size());
  return sentence;
}

TEST_CASE("iob labels each word's first piece, and decodes its own labels") {
  const auto head = as_sentence_head(make_iob_head({.types = {"Action", "Concept"}}, {8, 510}));
  const Document gold{.text = asthma.text, .entities = {asthma.entities[1], asthma.entities[2]}};
  int left_out = 0;
  const Example example = head->training_examples(gold, numbered(gold), left_out).at(0);
  CHECK(example.pieces == Numbers{10, 11, 99, 12, 13});
  CHECK(example.positions == Numbers{0, 1, 3, 4});
  CHECK(example.labels == Numbers{3, 4, 1, 0});
  CHECK(decoded(*head, {.text = gold.text}, example.labels, 1).entities == gold.entities);
  CHECK(head->training_examples({}, {}, left_out).empty());
  CHECK(left_out == 0);
}

TEST_CASE("iob gives a token that the file gave the tag of its first word") {
  const auto head = as_sentence_head(make_iob_head({.types = {"Action", "Concept"}}, {8, 510}));
  const Document sentence{.text = U"in U.S. now", .tokens = {{0, 2}, {3, 7}, {8, 11}}};
  CHECK(decoded(*head, sentence, {0, 3, 0, 1, 0, 4}, 1).entities ==
        std::vector<Entity>{{"Concept", {{3, 11}}}});
}

TEST_CASE("a symmetric relation is learned in both directions, and found once") {
  const auto head = relation_head("pair-scorer", 510, 1, {"is-a"});
  const Document pair{U"a b", {{"Concept", {{0, 1}}}, {"Concept", {{2, 3}}}}, {{"is-a", 1, 0}}};
  int left_out = 0;
  CHECK(head->training_examples(pair, numbered(pair), left_out).at(0).labels == Numbers{1, 1});
  CHECK(decoded(*head, pair, {1, 1}, 1).relations.size() == 1);
  CHECK(decoded(*head, pair, {2, 2}, 1).relations.size() == 2);
}

TEST_CASE("pair markers nest, and a pair trains on its first label") {
  int left_out = 0;
  const Examples examples =
      relation_head("pair-markers")->training_examples(asthma, numbered(asthma), left_out);
  REQUIRE(examples.size() == 6);
  CHECK(left_out == 2);  // the second label and the self-loop
  CHECK(examples[0].pieces == Numbers{1002, 10, 1000, 11, 99, 1001, 1003, 12, 13});
  CHECK(examples[0].labels == Numbers{0, 0, 0, 0});
  CHECK(examples[0].optional);
  CHECK(examples[5].pieces == Numbers{1002, 10, 11, 99, 1003, 1000, 12, 1001, 13});
  CHECK(examples[5].positions == Numbers{1, 2, 6, 8});
  CHECK(examples[5].labels == Numbers{3, 4, 3, 0});
  CHECK_FALSE(examples[5].optional);
}

TEST_CASE("pair decoding corrects for the unrelated pairs that training dropped") {
  const Document pair{.text = U"a b", .entities = {{"Concept", {{0, 1}}}, {"Concept", {{2, 3}}}}};
  const auto found = [&](double keep, double bias) {
    return decoded(*relation_head("pair-markers", 510, keep), pair, {3, 4, 0, 0}, 0.75, bias).relations;
  };
  CHECK(found(1, 0) == std::vector<Relation>{{"subject", 0, 1, 0.75}});
  CHECK(found(0.34, 0).size() == 1);  // odds of 3 to 1 break even at a third
  CHECK(found(0.33, 0).empty());
  CHECK(found(0.1, std::log(0.25)).size() == 1);
}

TEST_CASE("a pair in a long sentence keeps both entities in one window") {
  Document far{.entities = {{"Concept", {{0, 1}}}, {"Concept", {{398, 399}}}}};
  for (int i = 0; i < 200; ++i) far.text += U"x ";
  const Example example = relation_head("pair-markers", 12)->inference_examples(far, numbered(far)).at(0);
  CHECK(example.pieces == Numbers{1000, 10, 1001, 11, 99, 12, 13, 207, 208, 1002, 209, 1003});
  CHECK(example.positions == Numbers{1, 10});
}

TEST_CASE("pair markers refuse a sentence with too many entities at once") {
  const Document crowded{.text = U"a b", .entities = std::vector<Entity>(201, {"Concept", {{0, 1}}})};
  CHECK_THROWS_AS(relation_head("pair-markers")->inference_examples(crowded, numbered(crowded)), InputError);
}

TEST_CASE("the pair scorer makes one example, and decodes its own labels") {
  const auto head = relation_head("pair-scorer");
  int left_out = 0;
  const Examples examples = head->training_examples(asthma, numbered(asthma), left_out);
  REQUIRE(examples.size() == 1);
  CHECK(examples[0].spans[1].positions == Numbers{0, 1});
  CHECK(examples[0].spans[1].type == 1);  // not met in training
  CHECK(examples[0].spans[2].type == 0);
  CHECK(decoded(*head, asthma, examples[0].labels, 1).relations ==
        std::vector<Relation>{{"is-a", 1, 0}, {"subject", 2, 1}});
}

TEST_CASE("the pair scorer doubts a relation as much as its entities") {
  const auto found = [](float confidence) {
    const Document pair{.text = U"a b",
                        .entities = {{"Concept", {{0, 1}}, "", confidence}, {"Concept", {{2, 3}}}}};
    return decoded(*relation_head("pair-scorer"), pair, {1, 0}, 0.75).relations;
  };
  CHECK(found(0.75) == std::vector<Relation>{{"is-a", 0, 1, 0.5625}});
  CHECK(found(0.625).empty());
}

TEST_CASE("windows give every output position once, in order, with context on both sides") {
  std::mt19937 random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8));
  for (const int size : {14, 15, 510}) {
    Example example{.pieces = Numbers(1 + random() % (4 * size))};
    const int length = std::ssize(example.pieces);
    std::iota(example.pieces.begin(), example.pieces.end(), 0);
    std::ranges::copy_if(example.pieces, std::back_inserter(example.positions),
                         [&](int) { return random() % 3 > 0; });
    Numbers seen;
    bool central = true;
    for (const Window& window : windows_of(example, size)) {
      CHECK(std::ssize(window.pieces) == std::min(size, length));
      for (const int position : window.positions) {
        const int piece = seen.emplace_back(window.pieces[position]);
        central &= position >= std::min(piece, size / 5) &&
                   std::ssize(window.pieces) - 1 - position >= std::min(length - 1 - piece, size / 5);
      }
    }
    CHECK(seen == example.positions);
    CHECK(central);
  }
}

}  // namespace
}  // namespace kdlab::test
