#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <format>

#include "datasets/align.h"
#include "metrics/score.h"
#include "tests/support/documents.h"

namespace kdlab::test {
namespace {

Tally tally_by(const char* metric, const Document& gold, const Document& predicted,
               const Labels& symmetric = {}) {
  return total_of(score_documents(metric_named(metric), {gold}, {predicted}, symmetric)).tally();
}

const Document ada{U"Ada Byron met Bob in Rome",
                   {{"PER", {{0, 9}}}, {"PER", {{14, 17}}}, {"LOC", {{21, 25}}}},
                   {{"meets", 0, 1}, {"in", 0, 2}}};

TEST_CASE("the standard metrics see characters, not fragments, and count equal items once") {
  const Document same{ada.text,
                      {{"PER", {{13, 17}}}, {"PER", {{4, 9}, {0, 3}}}, {"PER", {{14, 17}}}},
                      {{"meets", 1, 0}, {"meets", 1, 2}}};
  CHECK(tally_by("entities", ada, same) == Tally{2, 2, 3});
  CHECK(tally_by("relations", ada, same) == Tally{1, 1, 2});
  CHECK(tally_by("entities", ada, {ada.text, {{"PER", {{0, 3}}}}}) == Tally{0, 1, 3});
}

TEST_CASE("an entity's label bears on relations, but not on their boundaries") {
  Document mislabelled = ada;
  mislabelled.entities[2].label = "ORG";
  CHECK(tally_by("relations", ada, mislabelled) == Tally{1, 2, 2});
  CHECK(tally_by("relations_boundaries", ada, mislabelled) == Tally{2, 2, 2});
  // PER has F1 1. LOC occurs only in the gold and ORG only in the predictions, and each has 0.
  CHECK(macro_f1(score_documents(metric_named("entities"), {ada}, {mislabelled})) == Catch::Approx(1.0 / 3));
}

TEST_CASE("a symmetric relation counts once, in either direction") {
  const Document reversed{ada.text, ada.entities, {{"meets", 1, 0}, {"in", 2, 0}}};
  const Document both{ada.text, ada.entities, {{"meets", 1, 0}, {"meets", 0, 1}}};
  CHECK(tally_by("relations", ada, reversed) == Tally{0, 2, 2});
  CHECK(tally_by("relations", ada, reversed, {"meets"}) == Tally{1, 2, 2});
  CHECK(tally_by("relations_given", ada, both, {"meets"}) == Tally{1, 1, 2});
  CHECK(comparable_hash(metric_named("relations"), "h", {"meets"}) !=
        comparable_hash(metric_named("relations"), "h", {}));
  CHECK(comparable_hash(metric_named("entities"), "h", {"meets"}) == "h");
}

TEST_CASE("an entity or a relation that joins two gold documents is wrong") {
  const Documents gold{{U"Ada", {{"PER", {{0, 3}}}}}, {U"Bob", {{"PER", {{0, 3}}}}}};
  const Documents predicted =
      align_with_gold({{U"Ada Bob", {{"PER", {{0, 7}}}, {"PER", {{4, 7}}}}, {{"r", 0, 1}}}}, gold);
  CHECK(total_of(score_documents(metric_named("entities"), gold, predicted)).tally() == Tally{1, 2, 2});
  CHECK(total_of(score_documents(metric_named("relations"), gold, predicted)).tally() == Tally{0, 1, 0});
}

/// The document's items spelled out, each beginning with its label: the definition, without any matching.
std::set<std::string> spelled_items(const Document& document, std::string_view metric) {
  const auto entity = [&](int index, bool labelled) {
    std::string text = labelled ? document.entities[index].label : "";
    std::set<int> covered;
    for (const Span span : document.entities[index].spans) {
      for (int i = span.start; i < span.end; ++i) {
        if (document.text[i] != ' ') covered.insert(i);
      }
    }
    for (const int i : covered) text += std::format(" {}", i);
    return text;
  };
  std::set<std::string> items;
  for (int i = 0; metric == "entities" && i < std::ssize(document.entities); ++i)
    items.insert(entity(i, true));
  for (const Relation& r : metric == "entities" ? std::vector<Relation>() : document.relations) {
    std::string head = entity(r.head, metric == "relations"), tail = entity(r.tail, metric == "relations");
    if (r.label == "causes" && tail < head) std::swap(head, tail);
    items.insert(std::format("{} {} > {}", r.label, head, tail));
  }
  return items;
}

TEST_CASE("the standard metrics equal the overlap of two sets of items, across sentences too") {
  const char* metric = GENERATE("entities", "relations", "relations_boundaries");
  const Document gold = random_document(11, 150);
  Document predicted = gold;
  std::mt19937 random(11);
  for (Entity& entity : predicted.entities) {
    if (random() % 6 == 0) entity.label = "Other";
    if (random() % 6 == 0) entity.spans.resize(1);
    if (random() % 9 == 0) entity = predicted.entities.front();
  }
  for (Relation& relation : predicted.relations) {
    if (random() % 4 == 0) std::swap(relation.head, relation.tail);
  }
  const std::set<std::string> expected = spelled_items(gold, metric),
                              found = spelled_items(predicted, metric);
  std::map<std::string, Tally> by_label;
  const auto label = [](const std::string& item) { return item.substr(0, item.find(' ')); };
  for (const std::string& item : expected) by_label[label(item)].gold += 1;
  for (const std::string& item : found) by_label[label(item)] += {expected.contains(item) ? 1.0 : 0.0, 1, 0};
  Tally total;
  double macro = 0;
  for (const auto& [name, tally] : by_label) {
    total += tally;
    macro += 2 * tally.credit / (tally.predicted + tally.gold) / std::ssize(by_label);
  }
  const CountRows rows = score_documents(metric_named(metric), {gold}, {predicted}, {"causes"});
  CHECK(total_of(rows).tally() == total);
  CHECK(macro_f1(rows) == Catch::Approx(macro));
  CHECK((0.2 < total.f1() && total.f1() < 0.9));
}

TEST_CASE("documents are resampled, or sentences where there is only one") {
  CHECK(resampling_units({random_document(1, 2), random_document(2, 3)}) == std::vector{0, 0, 1, 1, 1});
  CHECK(resampling_units({random_document(1, 3)}) == std::vector{0, 1, 2});
}

}  // namespace
}  // namespace kdlab::test
