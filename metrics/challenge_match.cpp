#include "metrics/challenge_match.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "datasets/io/text.h"

namespace kdlab {
namespace {

/// An entity as the challenge compares it.
struct Keyphrase {
  int index;  // in its sentence
  std::string_view label;
  std::vector<Span> fragments;
  std::vector<int> order;  // all starts, then all ends
};

/// One fragment is cut at each space, empty pieces included; several are taken as they are.
std::vector<Span> challenge_fragments(const Entity& entity, std::u32string_view text) {
  std::vector<Span> fragments = entity.spans;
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

std::vector<Keyphrase> sorted_keyphrases(const Sentence& sentence) {
  const std::u32string text = decode_utf8(sentence.text);
  std::vector<Keyphrase> all;
  for (const Entity& entity : sentence.entities) {
    Keyphrase phrase{static_cast<int>(all.size()), entity.label, challenge_fragments(entity, text)};
    for (const Span fragment : phrase.fragments) phrase.order.push_back(fragment.start);
    for (const Span fragment : phrase.fragments) phrase.order.push_back(fragment.end);
    all.push_back(std::move(phrase));
  }
  std::ranges::stable_sort(all, {}, &Keyphrase::order);
  return all;
}

bool starts_inside(const Keyphrase& inner, const Keyphrase& outer) {
  return std::ranges::any_of(outer.fragments, [&](Span fragment) {
    const auto first = std::ranges::lower_bound(inner.fragments, fragment.start, {}, &Span::start);
    return first != inner.fragments.end() && first->start < fragment.end;
  });
}

std::vector<Match> match_keyphrases(const Sentence& gold_sentence, const Sentence& predicted_sentence) {
  std::vector<Keyphrase> gold = sorted_keyphrases(gold_sentence),
                         predicted = sorted_keyphrases(predicted_sentence);
  std::vector<Match> matches;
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
  return matches;
}

using RelationKey = std::tuple<int, int, std::string_view>;  // head, tail, label

/// The index of each relation's first occurrence.
std::map<RelationKey, int> distinct_relations(const Sentence& sentence) {
  std::map<RelationKey, int> first;
  for (int i = 0; const Relation& r : sentence.relations) first.try_emplace({r.head, r.tail, r.label}, i++);
  return first;
}

/// For each entity, a number shared by all that same-as relations connect it to.
std::vector<int> same_as_classes(const Sentence& sentence) {
  std::vector<int> classes(sentence.entities.size());
  std::iota(classes.begin(), classes.end(), 0);
  for (const Relation& relation : sentence.relations) {
    const int from = classes.at(relation.tail), to = classes.at(relation.head);
    if (relation.label == same_as && from != to) std::ranges::replace(classes, from, to);
  }
  return classes;
}

/// The gold relations that no predicted one has used up.
class UnusedRelations {
 public:
  explicit UnusedRelations(const Sentence& gold)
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

  const Sentence& gold_;
  std::vector<int> classes_;
  std::map<RelationKey, int> by_ends_;
  std::map<RelationKey, std::set<int>> by_classes_;
};

}  // namespace

const char* outcome_name(Outcome outcome) {
  return std::array{"correct", "incorrect", "partial", "spurious", "missing"}[static_cast<int>(outcome)];
}

SentenceMatches match_sentence(const Sentence& gold, const Sentence& predicted) {
  SentenceMatches matches{match_keyphrases(gold, predicted)};
  std::vector<int> stands_for(predicted.entities.size(), -1);
  for (const Match& match : matches.entities) {
    if (match.outcome == Outcome::correct || match.outcome == Outcome::partial)
      stands_for[match.predicted] = match.gold;
  }
  UnusedRelations unused(gold);
  std::set<RelationKey> seen;
  for (int i = 0; i < std::ssize(predicted.relations); ++i) {
    const Relation& relation = predicted.relations[i];
    if (!seen.emplace(relation.head, relation.tail, relation.label).second) continue;
    const int head = stands_for.at(relation.head), tail = stands_for.at(relation.tail);
    const int found = head < 0 || tail < 0 ? -1 : unused.take(head, tail, relation.label);
    matches.relations.push_back({found < 0 ? Outcome::spurious : Outcome::correct, found, i});
  }
  for (const int index : unused.left()) matches.relations.push_back({Outcome::missing, index, -1});
  return matches;
}

}  // namespace kdlab
