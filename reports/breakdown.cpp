#include "reports/breakdown.h"

namespace kdlab {
namespace {

/// Counts the matches under their labels, and returns their sum.
template <class Item>
Tally tally_labels(std::map<std::string, Tally>& by_label, const std::vector<Match>& matches,
                   const std::vector<Item>& gold, const std::vector<Item>& predicted) {
  Tally total;
  const auto add = [&](const Item& item, const Tally& tally) {
    by_label[item.label] += tally;
    total += tally;
  };
  for (const Match& match : matches) {
    const double credit = match.outcome == Outcome::correct ? 1 : match.outcome == Outcome::partial ? 0.5 : 0;
    if (match.gold >= 0) add(gold[match.gold], {.credit = credit, .gold = 1});
    if (match.predicted >= 0) add(predicted[match.predicted], {.predicted = 1});
  }
  return total;
}

void confuse_entities(Confusions& confusions, const SentenceMatches& matches, const Sentence& gold,
                      const Sentence& predicted) {
  for (const Match& match : matches.entities) {
    ++confusions[match.gold < 0 ? "" : gold.entities[match.gold].label]
                [match.predicted < 0 ? "" : predicted.entities[match.predicted].label];
  }
}

/// A spurious and a missing relation with the same head and tail are one confusion.
void explain_relations(Breakdown& breakdown, const SentenceMatches& matches, const Sentence& gold,
                       const Sentence& predicted) {
  std::vector<int> gold_entity(predicted.entities.size(), -1);
  std::vector<bool> found(gold.entities.size());
  for (const Match& match : matches.entities) {
    if (match.outcome != Outcome::correct && match.outcome != Outcome::partial) continue;
    gold_entity[match.predicted] = match.gold;
    found[match.gold] = true;
  }
  Confusions& confusions = breakdown.relation_confusions;
  RelationErrors& errors = breakdown.relation_errors;
  std::multimap<std::pair<int, int>, std::string> missed;
  for (const Match& match : matches.relations) {
    if (match.gold < 0) continue;
    const Relation& relation = gold.relations[match.gold];
    if (match.outcome == Outcome::correct) {
      ++confusions[relation.label][relation.label];
      continue;
    }
    missed.emplace(std::pair(relation.head, relation.tail), relation.label);
    ++errors.missing;
    if (!found[relation.head] || !found[relation.tail]) ++errors.missing_by_entity;
  }
  for (const Match& match : matches.relations) {
    if (match.outcome != Outcome::spurious) continue;
    const Relation& relation = predicted.relations[match.predicted];
    const std::pair ends(gold_entity[relation.head], gold_entity[relation.tail]);
    ++errors.spurious;
    if (ends.first < 0 || ends.second < 0) ++errors.spurious_by_entity;
    const auto meant = missed.extract(ends);
    ++confusions[meant ? meant.mapped() : ""][relation.label];
  }
  for (const auto& [ends, label] : missed) ++confusions[label][""];
}

}  // namespace

void add_to_breakdown(Breakdown& breakdown, int scenario, const ScoredSentences& sentences) {
  for (std::size_t i = 0; i < sentences.gold.size(); ++i) {
    const Sentence& gold = sentences.gold[i];
    const Sentence& predicted = sentences.predicted[i];
    const SentenceMatches matches = match_sentence(gold, predicted);
    Tally total;
    if (scenario != 3) {
      total +=
          tally_labels(breakdown.tallies["entity type"], matches.entities, gold.entities, predicted.entities);
      confuse_entities(breakdown.entity_confusions, matches, gold, predicted);
    }
    if (scenario != 2) {
      auto& by_label = breakdown.tallies["relation type"];
      total += tally_labels(by_label, matches.relations, gold.relations, predicted.relations);
      explain_relations(breakdown, matches, gold, predicted);
      for (const std::string& label : gold.crossing) {
        by_label[label].gold += 1;
        total.gold += 1;
        ++breakdown.relation_confusions[label][""];
        ++breakdown.relation_errors.missing;
      }
    }
    breakdown.tallies["language"][gold.language] += total;
    breakdown.tallies["source"][gold.source] += total;
  }
}

}  // namespace kdlab
