#include "framework/models/task.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <numeric>
#include <random>

#include "datasets/io/input_error.h"

namespace kdlab::test {
namespace {

using Numbers = std::vector<int>;

const Sentence asthma{
    .text = "mild asthma hurts lungs",
    .entities = {{"Concept", {{5, 11}}}, {"Concept", {{0, 4}, {5, 11}}}, {"Action", {{12, 17}}}},
    .relations = {{"subject", 2, 1}, {"target", 2, 1}, {"is-a", 1, 0}, {"is-a", 0, 0}}};

/// Word i is the piece 10 + i, and word 1 has a second piece, 99.
Tokens tokens_of(const Sentence& sentence) {
  Tokens tokens{.words = split_words(sentence.text)};
  for (int i = 0; i < std::ssize(tokens.words); ++i) tokens.pieces.push_back({10 + i});
  tokens.pieces[1].push_back(99);
  return tokens;
}

std::unique_ptr<Task> relation_task(const std::string& labeller, int room = 510, double keep = 1) {
  return make_task({.labeller = labeller,
                    .types = {"is-a", "subject", "target"},
                    .entity_types = {"Action"},
                    .first_marker = 1000,
                    .keep_unrelated = keep},
                   room);
}

/// Decodes outputs that give `sure` to the label of each of `labels`, and the rest to the first label.
Sentence decoded(const Task& task, Sentence sentence, const Numbers& labels, float sure, double bias = 0) {
  std::size_t used = 0;
  std::vector<float> row;
  sentence.relations.clear();
  task.decode(
      sentence, tokens_of(sentence),
      [&] {
        row.assign(task.labels().size(), 0);
        row[0] = 1 - sure;
        row[labels.at(used++)] += sure;
        return std::span<const float>(row);
      },
      bias);
  CHECK(used == labels.size());
  return sentence;
}

TEST_CASE("iob labels each word's first piece, and decodes its own labels") {
  const auto task = make_task({.labeller = "iob", .types = {"Action", "Concept"}}, 510);
  const Sentence gold{.text = asthma.text, .entities = {asthma.entities[1], asthma.entities[2]}};
  int left_out = 0;
  const Example example = task->lessons(gold, tokens_of(gold), left_out).at(0);
  CHECK(example.pieces == Numbers{10, 11, 99, 12, 13});
  CHECK(example.reads == Numbers{0, 1, 3, 4});
  CHECK(example.labels == Numbers{3, 4, 1, 0});
  CHECK(decoded(*task, {.text = gold.text}, example.labels, 1).entities == gold.entities);
  CHECK(task->lessons({}, {}, left_out).empty());
  CHECK(left_out == 0);
}

TEST_CASE("pair markers nest, and a pair trains on its first label") {
  int left_out = 0;
  const Examples examples = relation_task("pair-markers")->lessons(asthma, tokens_of(asthma), left_out);
  REQUIRE(examples.size() == 6);
  CHECK(left_out == 2);  // the second label and the self-loop
  CHECK(examples[0].pieces == Numbers{1002, 10, 1000, 11, 99, 1001, 1003, 12, 13});
  CHECK(examples[0].labels == Numbers{0, 0, 0, 0});
  CHECK(examples[0].optional);
  CHECK(examples[5].pieces == Numbers{1002, 10, 11, 99, 1003, 1000, 12, 1001, 13});
  CHECK(examples[5].reads == Numbers{1, 2, 6, 8});
  CHECK(examples[5].labels == Numbers{3, 4, 3, 0});
  CHECK_FALSE(examples[5].optional);
}

TEST_CASE("pair decoding corrects for the unrelated pairs that training dropped") {
  const Sentence pair{.text = "a b", .entities = {{"Concept", {{0, 1}}}, {"Concept", {{2, 3}}}}};
  const auto found = [&](double keep, double bias) {
    return decoded(*relation_task("pair-markers", 510, keep), pair, {3, 4, 0, 0}, 0.75, bias).relations;
  };
  CHECK(found(1, 0) == std::vector<Relation>{{"subject", 0, 1, 0.75}});
  CHECK(found(0.34, 0).size() == 1);  // odds of 3 to 1 break even at a third
  CHECK(found(0.33, 0).empty());
  CHECK(found(0.1, std::log(0.25)).size() == 1);
}

TEST_CASE("a pair in a long sentence keeps both entities in one window") {
  Sentence far{.entities = {{"Concept", {{0, 1}}}, {"Concept", {{398, 399}}}}};
  for (int i = 0; i < 200; ++i) far.text += "x ";
  const Example example = relation_task("pair-markers", 12)->questions(far, tokens_of(far)).at(0);
  CHECK(example.pieces == Numbers{1000, 10, 1001, 11, 99, 12, 13, 207, 208, 1002, 209, 1003});
  CHECK(example.reads == Numbers{1, 10});
}

TEST_CASE("pair markers refuse a sentence with too many entities at once") {
  const Sentence crowded{.text = "a b", .entities = std::vector<Entity>(201, {"Concept", {{0, 1}}})};
  CHECK_THROWS_AS(relation_task("pair-markers")->questions(crowded, tokens_of(crowded)), InputError);
}

TEST_CASE("the pair scorer makes one example, and decodes its own labels") {
  const auto task = relation_task("pair-scorer");
  int left_out = 0;
  const Examples examples = task->lessons(asthma, tokens_of(asthma), left_out);
  REQUIRE(examples.size() == 1);
  CHECK(examples[0].spans[1].reads == Numbers{0, 1});
  CHECK(examples[0].spans[1].type == 1);  // not met in training
  CHECK(examples[0].spans[2].type == 0);
  CHECK(decoded(*task, asthma, examples[0].labels, 1).relations ==
        std::vector<Relation>{{"is-a", 1, 0}, {"subject", 2, 1}});
}

TEST_CASE("the pair scorer doubts a relation as much as its entities") {
  const auto found = [](float confidence) {
    const Sentence pair{.text = "a b",
                        .entities = {{"Concept", {{0, 1}}, "", confidence}, {"Concept", {{2, 3}}}}};
    return decoded(*relation_task("pair-scorer"), pair, {1, 0}, 0.75).relations;
  };
  CHECK(found(0.75) == std::vector<Relation>{{"is-a", 0, 1, 0.5625}});
  CHECK(found(0.625).empty());
}

TEST_CASE("windows give every read once, in order, with context on both sides") {
  std::mt19937 random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8));
  for (const int size : {14, 15, 510}) {
    Example example{.pieces = Numbers(1 + random() % (4 * size))};
    const int length = std::ssize(example.pieces);
    std::iota(example.pieces.begin(), example.pieces.end(), 0);
    std::ranges::copy_if(example.pieces, std::back_inserter(example.reads),
                         [&](int) { return random() % 3 > 0; });
    Numbers seen;
    bool central = true;
    for (const Window& window : windows_of(example, size)) {
      CHECK(std::ssize(window.pieces) == std::min(size, length));
      for (const int read : window.reads) {
        const int piece = seen.emplace_back(window.pieces[read]);
        central &= read >= std::min(piece, size / 5) &&
                   std::ssize(window.pieces) - 1 - read >= std::min(length - 1 - piece, size / 5);
      }
    }
    CHECK(seen == example.reads);
    CHECK(central);
  }
}

}  // namespace
}  // namespace kdlab::test
