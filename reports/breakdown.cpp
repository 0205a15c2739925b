#include "reports/breakdown.h"

#include <set>

namespace kdlab {
namespace {

/// The tallies are the scorer's own rows, summed in other ways.
void add_tallies(Breakdown& breakdown, const CountRows& rows, const Documents& gold) {
  std::vector<const Document*> holders;  // by sentence
  for (const Document& document : gold) holders.resize(holders.size() + sentence_count(document), &document);
  for (const auto& [sentence, relation, label, counts] : rows) {
    breakdown.tallies[relation ? "relation type" : "entity type"][label] += counts.tally();
    breakdown.tallies["language"][holders.at(sentence)->language] += counts.tally();
    breakdown.tallies["source"][holders.at(sentence)->source] += counts.tally();
  }
}

void confuse_entities(Confusions& confusions, const Matches& matches, const Document& gold,
                      const Document& predicted) {
  for (const Match& match : matches.entities) {
    ++confusions[match.gold < 0 ? "" : gold.entities[match.gold].label]
                [match.predicted < 0 ? "" : predicted.entities[match.predicted].label];
  }
}

/// A spurious and a missing relation with the same head and tail are one confusion.
void explain_relations(Breakdown& breakdown, const Matches& matches, const Document& gold,
                       const Document& predicted) {
  const std::set<int> in_gold(matches.gold_ends.begin(), matches.gold_ends.end());
  const std::set<int> in_predicted(matches.predicted_ends.begin(), matches.predicted_ends.end());
  Confusions& confusions = breakdown.relation_confusions;
  RelationErrors& errors = breakdown.relation_errors;
  std::multimap<std::pair<int, int>, std::string> missed;
  for (const Match& match : matches.relations) {
    if (match.gold < 0) continue;
    const Relation& relation = gold.relations[match.gold];
    errors.missing += match.outcome == Outcome::missing ? 1 : 0;
    if (match.outcome == Outcome::correct || relation.leaves_document()) {
      ++confusions[relation.label][match.outcome == Outcome::correct ? relation.label : ""];
      continue;
    }
    const std::pair ends(matches.gold_ends[relation.head], matches.gold_ends[relation.tail]);
    missed.emplace(ends, relation.label);
    if (!in_predicted.contains(ends.first) || !in_predicted.contains(ends.second)) ++errors.missing_by_entity;
  }
  for (const Match& match : matches.relations) {
    if (match.outcome != Outcome::spurious) continue;
    const Relation& relation = predicted.relations[match.predicted];
    const std::pair ends = relation.leaves_document() ? std::pair(-1, -1)
                                                      : std::pair(matches.predicted_ends[relation.head],
                                                                  matches.predicted_ends[relation.tail]);
    ++errors.spurious;
    if (!in_gold.contains(ends.first) || !in_gold.contains(ends.second)) ++errors.spurious_by_entity;
    const auto meant = missed.extract(ends);
    ++confusions[meant ? meant.mapped() : ""][relation.label];
  }
  for (const auto& [ends, label] : missed) ++confusions[label][""];
}

void tally_by_reach(std::map<std::string, Tally>& tallies, const Matches& matches, const Document& gold,
                    const Document& predicted) {
  for (const Match& match : matches.relations) {
    const bool within = match.gold >= 0 ? is_within_sentence(gold.relations[match.gold], gold)
                                        : is_within_sentence(predicted.relations[match.predicted], predicted);
    tallies[within ? "within a sentence" : "across sentences"] +=
        {.credit = match.outcome == Outcome::correct ? 1.0 : 0.0,
         .predicted = match.predicted >= 0 ? 1.0 : 0.0,
         .gold = match.gold >= 0 ? 1.0 : 0.0};
  }
}

void divide_counts(Breakdown& breakdown, double seeds) {
  for (auto& [by, parts] : breakdown.tallies) {
    for (auto& [name, tally] : parts)
      tally = {tally.credit / seeds, tally.predicted / seeds, tally.gold / seeds};
  }
  for (Confusions* confusions : {&breakdown.entity_confusions, &breakdown.relation_confusions}) {
    for (auto& [gold, counts] : *confusions) {
      for (auto& [predicted, count] : counts) count /= seeds;
    }
  }
  RelationErrors& e = breakdown.relation_errors;
  for (double* count : {&e.missing, &e.missing_by_entity, &e.spurious, &e.spurious_by_entity})
    *count /= seeds;
}

}  // namespace

Breakdown break_down(const std::vector<Answer>& seeds) {
  Breakdown breakdown;
  for (const Answer& answer : seeds) {
    const Metric& metric = *answer.score.metric;
    const Predictions predictions = answer.predictions();
    const Labels symmetric = symmetric_labels(predictions);
    add_tallies(breakdown, answer.counts(), predictions.set.gold);
    for (int i = 0; const Document& gold : predictions.set.gold) {
      const Document& predicted = predictions.predicted[i++];
      const Matches matches = metric.match(gold, predicted, symmetric);
      if (metric.counts_entities) confuse_entities(breakdown.entity_confusions, matches, gold, predicted);
      if (!metric.counts_relations) continue;
      explain_relations(breakdown, matches, gold, predicted);
      tally_by_reach(breakdown.tallies["relation reach"], matches, gold, predicted);
    }
  }
  divide_counts(breakdown, static_cast<double>(seeds.size()));
  if (!breakdown.tallies["relation reach"].contains("across sentences"))
    breakdown.tallies.erase("relation reach");
  // A corpus that knows no languages or sources has only the nameless one.
  std::erase_if(breakdown.tallies, [](const auto& by) { return by.second.size() == by.second.count(""); });
  return breakdown;
}

}  // namespace kdlab
