#include "metrics/survey.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "datasets/iob.h"
#include "metrics/challenge.h"

namespace kdlab {
namespace {

std::vector<Entity> taggable_entities(const Sentence& gold, const LabelCensus& training) {
  std::vector<Entity> known = gold.entities;
  std::erase_if(known, [&](const Entity& entity) { return !training.entities.contains(entity.label); });
  const std::vector<Word> words = split_words(gold.text);
  return from_iob(to_iob(known, words).tags, words);
}

/// The entities, with the gold relations that a labeller of pairs could put between them.
Sentence with_pair_relations(const Sentence& gold, std::vector<Entity> entities,
                             const LabelCensus& training) {
  Sentence answer{gold.text, std::move(entities)};
  std::map<int, int> found;
  for (const Match& match : match_sentence(gold, answer).entities) {
    if (match.outcome == Outcome::correct || match.outcome == Outcome::partial)
      found[match.gold] = match.predicted;
  }
  std::set<std::pair<int, int>> labelled;
  for (const auto& [label, head, tail, confidence] : gold.relations) {
    if (head == tail || !found.contains(head) || !found.contains(tail) || !training.relations.contains(label))
      continue;
    if (labelled.emplace(head, tail).second) answer.relations.push_back({label, found[head], found[tail]});
  }
  return answer;
}

}  // namespace

LabelCensus count_labels(const Sentences& sentences) {
  LabelCensus census;
  for (const Sentence& sentence : sentences) {
    for (const Entity& entity : sentence.entities) ++census.entities[entity.label];
    for (const Relation& relation : sentence.relations) ++census.relations[relation.label];
    census.crossing += static_cast<int>(sentence.crossing.size());
  }
  return census;
}

int count_shared(const Sentences& sentences, const Sentences& others) {
  std::unordered_set<std::string_view> texts;
  for (const Sentence& other : others) texts.insert(other.text);
  return std::ranges::count_if(sentences,
                               [&](const Sentence& sentence) { return texts.contains(sentence.text); });
}

Ceilings score_ceilings(const Sentences& gold, const LabelCensus& training) {
  Scenario scenario = own_scenario("", gold);
  Sentences tagged, given;
  for (const Sentence& sentence : scenario.gold) {
    tagged.push_back(with_pair_relations(sentence, taggable_entities(sentence, training), training));
    given.push_back(with_pair_relations(sentence, sentence.entities, training));
  }
  const ScenarioScore pipeline = score_scenario(scenario, tagged);
  if (training.relations.empty()) return {pipeline.entities.f1()};
  scenario.number = 3;
  return {pipeline.entities.f1(), score_scenario(scenario, given).total().f1(), pipeline.total().f1()};
}

}  // namespace kdlab
