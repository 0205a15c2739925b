#include "metrics/conll_f1.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "datasets/io/text.h"
#include "datasets/tags.h"

namespace kdlab {
namespace {

struct ExactRelation {
  std::string label;
  Chunk head, tail;
  auto operator<=>(const ExactRelation&) const = default;
};

/// Each gold item can match one equal predicted item.
template <class Item>
MatchCountsByLabel match_equal(std::vector<Item> gold, std::vector<Item> predicted) {
  std::ranges::sort(gold);
  std::ranges::sort(predicted);
  std::vector<Item> both;
  std::ranges::set_intersection(gold, predicted, std::back_inserter(both));
  MatchCountsByLabel counts;
  for (const Item& item : gold) ++counts[item.label].gold;
  for (const Item& item : predicted) ++counts[item.label].predicted;
  for (const Item& item : both) ++counts[item.label].correct;
  return counts;
}

std::vector<Chunk> exact_entities(const Sentence& sentence) {
  const std::u32string text = decode_utf8(sentence.text);
  std::vector<Chunk> chunks;
  chunks.reserve(sentence.entities.size());
  for (const Entity& entity : sentence.entities)
    chunks.push_back({entity.label, solid_spans(entity.spans, text)});
  return chunks;
}

std::vector<ExactRelation> exact_relations(const Sentence& sentence) {
  const std::vector<Chunk> entities = exact_entities(sentence);
  std::set<std::tuple<int, int, std::string_view>> seen;
  std::vector<ExactRelation> relations;
  for (const Relation& relation : sentence.relations) {
    if (!seen.emplace(relation.head, relation.tail, relation.label).second) continue;
    relations.push_back({relation.label, entities.at(relation.head), entities.at(relation.tail)});
  }
  return relations;
}

}  // namespace

double share_or_zero(double part, double whole) { return whole > 0 ? part / whole : 0; }
double f1_of(double precision, double recall) {
  return share_or_zero(2 * recall * precision, recall + precision);
}

double MatchCounts::precision() const { return share_or_zero(correct, predicted); }
double MatchCounts::recall() const { return share_or_zero(correct, gold); }
double MatchCounts::f1() const { return f1_of(precision(), recall()); }

MatchCounts& MatchCounts::operator+=(const MatchCounts& other) {
  correct += other.correct;
  predicted += other.predicted;
  gold += other.gold;
  return *this;
}

MatchCounts sum_labels(const MatchCountsByLabel& counts) {
  MatchCounts sum;
  for (const auto& [label, one] : counts) sum += one;
  return sum;
}

MatchCountsByLabel match_tags_by_label(const std::vector<std::string>& gold,
                                       const std::vector<std::string>& predicted) {
  if (gold.size() != predicted.size()) throw std::invalid_argument("the tag sequences differ in length");
  return match_equal(join_continuations(chunks_of(gold)), join_continuations(chunks_of(predicted)));
}

MatchCountsByLabel match_entities_by_label(const Sentence& gold, const Sentence& predicted) {
  return match_equal(exact_entities(gold), exact_entities(predicted));
}

MatchCountsByLabel match_relations_by_label(const Sentence& gold, const Sentence& predicted) {
  MatchCountsByLabel counts = match_equal(exact_relations(gold), exact_relations(predicted));
  for (const std::string& label : gold.crossing) ++counts[label].gold;
  return counts;
}

MatchCounts match_tags(const std::vector<std::string>& gold, const std::vector<std::string>& predicted) {
  return sum_labels(match_tags_by_label(gold, predicted));
}

MatchCounts match_entities(const Sentence& gold, const Sentence& predicted) {
  return sum_labels(match_entities_by_label(gold, predicted));
}

MatchCounts match_relations(const Sentence& gold, const Sentence& predicted) {
  return sum_labels(match_relations_by_label(gold, predicted));
}

}  // namespace kdlab
