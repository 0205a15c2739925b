#include "metrics/exact.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace kdlab {
namespace {

/// The characters that an entity covers. One that reaches past the text and the line break after it is told
/// apart from one that ends with the text.
std::vector<Span> covered_by(const Entity& entity, std::u32string_view text) {
  std::vector<Span> spans = solid_spans(entity.spans, text);
  const int end = std::ranges::max(entity.spans, {}, &Span::end).end;
  if (end > std::ssize(text) + 1) spans.push_back({end, end});
  return spans;
}

/// Pairs the items that have the same key. Of those on one side, the first stands for all.
template <class Key>
std::vector<Match> match_keys(const std::vector<Key>& gold, const std::vector<Key>& predicted) {
  std::map<Key, Match> by_key;
  for (int i = 0; i < std::ssize(gold); ++i) by_key.try_emplace(gold[i], Outcome::missing, i, -1);
  for (int i = 0; i < std::ssize(predicted); ++i) {
    Match& match = by_key.try_emplace(predicted[i], Outcome::spurious, -1, i).first->second;
    if (match.outcome == Outcome::missing) match = {Outcome::correct, match.gold, i};
  }
  std::vector<Match> matches;
  matches.reserve(by_key.size());
  for (const auto& [key, match] : by_key) matches.push_back(match);
  return matches;
}

/// Makes one incorrect match of a missing and a spurious entity that cover the same characters. No score
/// changes by it.
void pair_mislabelled(std::vector<Match>& matches, const Document& gold, const Document& predicted) {
  std::multimap<std::vector<Span>, int> spurious;
  std::erase_if(matches, [&](const Match& match) {
    if (match.outcome != Outcome::spurious) return false;
    spurious.emplace(covered_by(predicted.entities[match.predicted], predicted.text), match.predicted);
    return true;
  });
  for (Match& match : matches) {
    if (match.outcome != Outcome::missing) continue;
    if (const auto same = spurious.extract(covered_by(gold.entities[match.gold], gold.text)))
      match = {Outcome::incorrect, match.gold, same.mapped()};
  }
  for (const auto& [spans, index] : spurious) matches.push_back({Outcome::spurious, -1, index});
}

Matches match_equal(const Document& gold, const Document& predicted, const Labels& symmetric, bool labelled) {
  std::map<std::pair<std::vector<Span>, std::string_view>, int> numbers;
  const auto number_entities = [&](const Document& document) {
    std::vector<int> ends;
    ends.reserve(document.entities.size());
    for (const Entity& entity : document.entities) {
      const std::string_view label = labelled ? entity.label : std::string_view();
      ends.push_back(
          numbers.try_emplace({covered_by(entity, document.text), label}, numbers.size()).first->second);
    }
    return ends;
  };
  Matches matches{.gold_ends = number_entities(gold), .predicted_ends = number_entities(predicted)};
  matches.entities = match_keys(matches.gold_ends, matches.predicted_ends);
  pair_mislabelled(matches.entities, gold, predicted);

  int unused = std::ssize(numbers);  // each end in another document gets a number of its own
  const auto relation_keys = [&](const Document& document, const std::vector<int>& ends) {
    std::vector<std::tuple<int, int, std::string_view>> keys;
    for (const Relation& relation : document.relations) {
      int head = relation.head == Relation::elsewhere ? unused++ : ends.at(relation.head);
      int tail = relation.tail == Relation::elsewhere ? unused++ : ends.at(relation.tail);
      if (tail < head && symmetric.contains(relation.label)) std::swap(head, tail);
      keys.emplace_back(head, tail, relation.label);
    }
    return keys;
  };
  const auto gold_keys = relation_keys(gold, matches.gold_ends);
  matches.relations = match_keys(gold_keys, relation_keys(predicted, matches.predicted_ends));
  return matches;
}

}  // namespace

Matches match_exactly(const Document& gold, const Document& predicted, const Labels& symmetric) {
  return match_equal(gold, predicted, symmetric, true);
}

Matches match_boundaries(const Document& gold, const Document& predicted, const Labels& symmetric) {
  return match_equal(gold, predicted, symmetric, false);
}

}  // namespace kdlab
