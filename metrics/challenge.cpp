#include "metrics/challenge.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "datasets/official_layout.h"

namespace kdlab {
namespace {

/// An entity as the challenge compares it.
struct Keyphrase {
  int index;  // in its document
  std::string_view label;
  std::vector<Span> fragments;
  std::vector<int> order;  // all starts, then all ends
};

/// One fragment is cut at each space, empty pieces included; several are taken as they are.
std::vector<Span> challenge_fragments(const Entity& entity, std::u32string_view text) {
  std::vector<Span> fragments = submitted_spans(entity, text);
  if (fragments.size() == 1) {
    const auto [start, end] = fragments[0];
    for (int i = std::max(start, 0); i < std::min<int>(end, text.size()); ++i) {
      if (text[i] != ' ' && !is_line_break(text[i])) continue;
      fragments.back().end = i;
      fragments.push_back({i + 1, end});
    }
  }
  std::ranges::stable_sort(fragments, {}, &Span::start);
  return fragments;
}

/// By sentence, in the order in which the challenge goes through them.
std::vector<std::vector<Keyphrase>> sorted_keyphrases(const Document& document) {
  std::vector<std::vector<Keyphrase>> sentences(sentence_count(document));
  for (int index = 0; const Entity& entity : document.entities) {
    Keyphrase phrase{index++, entity.label, challenge_fragments(entity, document.text)};
    for (const Span fragment : phrase.fragments) phrase.order.push_back(fragment.start);
    for (const Span fragment : phrase.fragments) phrase.order.push_back(fragment.end);
    sentences[sentence_of(entity, document)].push_back(std::move(phrase));
  }
  for (std::vector<Keyphrase>& phrases : sentences) std::ranges::stable_sort(phrases, {}, &Keyphrase::order);
  return sentences;
}

bool starts_inside(const Keyphrase& inner, const Keyphrase& outer) {
  return std::ranges::any_of(outer.fragments, [&](Span fragment) {
    const auto first = std::ranges::lower_bound(inner.fragments, fragment.start, {}, &Span::start);
    return first != inner.fragments.end() && first->start < fragment.end;
  });
}

void match_keyphrases(std::vector<Keyphrase> gold, std::vector<Keyphrase> predicted,
                      std::vector<Match>& matches) {
  for (const Outcome pass : {Outcome::correct, Outcome::incorrect, Outcome::partial}) {
    std::vector<Keyphrase> unmatched;
    for (Keyphrase& phrase : predicted) {
      const auto found = std::ranges::find_if(gold, [&](const Keyphrase& other) {
        if (pass != Outcome::partial) return other.fragments == phrase.fragments;
        return other.label == phrase.label && (starts_inside(other, phrase) || starts_inside(phrase, other));
      });
      if (found == gold.end() || (pass == Outcome::correct && found->label != phrase.label)) {
        unmatched.push_back(std::move(phrase));
        continue;
      }
      matches.push_back({pass, found->index, phrase.index});
      gold.erase(found);
    }
    predicted = std::move(unmatched);
  }
  for (const Keyphrase& phrase : predicted) matches.push_back({Outcome::spurious, -1, phrase.index});
  for (const Keyphrase& phrase : gold) matches.push_back({Outcome::missing, phrase.index, -1});
}

using RelationKey = std::tuple<int, int, std::string_view>;  // head, tail, label

/// The index of each relation's first occurrence, for those that have both ends in the document.
std::map<RelationKey, int> distinct_relations(const Document& document) {
  std::map<RelationKey, int> first;
  for (int i = 0; i < std::ssize(document.relations); ++i) {
    const Relation& r = document.relations[i];
    if (!r.leaves_document()) first.try_emplace({r.head, r.tail, r.label}, i);
  }
  return first;
}

/// For each entity, a number shared by all that same-as relations within its sentence connect it to.
std::vector<int> same_as_classes(const Document& document) {
  std::vector<int> parents(document.entities.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int entity) {
    while (parents.at(entity) != entity) entity = parents[entity] = parents[parents[entity]];
    return entity;
  };
  for (const Relation& r : document.relations) {
    if (r.label != same_as || !is_within_sentence(r, document)) continue;
    const int joined = root(r.head);
    parents[root(r.tail)] = joined;
  }
  for (int entity = 0; entity < std::ssize(parents); ++entity) parents[entity] = root(entity);
  return parents;
}

/// The gold relations that no predicted one has used up.
class UnusedRelations {
 public:
  explicit UnusedRelations(const Document& gold)
      : gold_(gold), classes_(same_as_classes(gold)), by_ends_(distinct_relations(gold)) {
    for (const auto& [key, index] : by_ends_) by_classes_[class_key(key)].insert(index);
  }

  /// Uses up the relation that these gold entities and this label stand for. Its index, or -1.
  int take(int head, int tail, std::string_view label) {
    const RelationKey key{head, tail, label};
    const RelationKey swapped = label == same_as ? RelationKey{tail, head, label} : key;
    if (const auto found = by_ends_.find(key); found != by_ends_.end()) return use(found->second);
    if (const auto found = by_ends_.find(swapped); found != by_ends_.end()) return use(found->second);
    // Both ends of a gold same-as are in one class, so swapping the classes could find nothing more.
    const std::set<int>& equivalent = by_classes_[class_key(key)];
    return equivalent.empty() ? -1 : use(*equivalent.begin());
  }

  std::set<int> left() const {
    std::set<int> indices;
    for (const auto& [key, index] : by_ends_) indices.insert(index);
    for (int i = 0; i < std::ssize(gold_.relations); ++i) {
      if (gold_.relations[i].leaves_document()) indices.insert(i);
    }
    return indices;
  }

 private:
  RelationKey class_key(const RelationKey& key) const {
    const auto& [head, tail, label] = key;
    return {classes_[head], classes_[tail], label};
  }

  int use(int index) {
    const Relation& relation = gold_.relations[index];
    const RelationKey key{relation.head, relation.tail, relation.label};
    by_ends_.erase(key);
    by_classes_[class_key(key)].erase(index);
    return index;
  }

  const Document& gold_;
  std::vector<int> classes_;
  std::map<RelationKey, int> by_ends_;
  std::map<RelationKey, std::set<int>> by_classes_;
};

}  // namespace

Matches match_by_challenge(const Document& gold, const Document& predicted, const Labels& /*symmetric*/) {
  Matches matches;
  auto gold_phrases = sorted_keyphrases(gold), predicted_phrases = sorted_keyphrases(predicted);
  for (std::size_t i = 0; i < gold_phrases.size(); ++i)
    match_keyphrases(std::move(gold_phrases[i]), std::move(predicted_phrases.at(i)), matches.entities);

  // A correct or partial entity stands for its gold one. The others get numbers past the gold's.
  const int gold_count = std::ssize(gold.entities);
  matches.gold_ends.resize(gold_count);
  matches.predicted_ends.resize(predicted.entities.size());
  std::iota(matches.gold_ends.begin(), matches.gold_ends.end(), 0);
  std::iota(matches.predicted_ends.begin(), matches.predicted_ends.end(), gold_count);
  for (const Match& match : matches.entities) {
    if (match.outcome == Outcome::correct || match.outcome == Outcome::partial)
      matches.predicted_ends[match.predicted] = match.gold;
  }

  UnusedRelations unused(gold);
  std::set<RelationKey> seen;
  for (int i = 0; i < std::ssize(predicted.relations); ++i) {
    const Relation& relation = predicted.relations[i];
    if (relation.tentative) continue;
    int found = -1;
    if (!relation.leaves_document()) {
      if (!seen.emplace(relation.head, relation.tail, relation.label).second) continue;
      const int head = matches.predicted_ends.at(relation.head),
                tail = matches.predicted_ends.at(relation.tail);
      if (head < gold_count && tail < gold_count) found = unused.take(head, tail, relation.label);
    }
    matches.relations.push_back({found < 0 ? Outcome::spurious : Outcome::correct, found, i});
  }
  for (const int index : unused.left()) matches.relations.push_back({Outcome::missing, index, -1});
  return matches;
}

}  // namespace kdlab
