#include "metrics/survey.h"

#include <algorithm>
#include <set>

#include "datasets/iob.h"
#include "datasets/sentences.h"
#include "metrics/challenge.h"

namespace kdlab {
namespace {

std::vector<Entity> taggable_entities(const Document& gold, const LabelCensus& training) {
  std::vector<Entity> known = gold.entities;
  std::erase_if(known, [&](const Entity& entity) { return !training.entities.contains(entity.label); });
  const std::vector<Word> tokens = tokens_of(gold);
  return from_iob(to_iob(known, tokens).tags, tokens);
}

/// The gold relations that a labeller of pairs could put between the answer's entities.
std::vector<Relation> pair_relations(const Document& gold, const Document& answer,
                                     const LabelCensus& training) {
  std::map<int, int> found;  // by gold entity, the answer's
  for (int i = 0; const int end : match_by_challenge(gold, answer).predicted_ends) found[end] = i++;
  std::vector<Relation> relations;
  std::set<std::pair<int, int>> labelled;
  for (const auto& [label, head, tail, confidence] : gold.relations) {
    if (head == tail || !found.contains(head) || !found.contains(tail) || !training.relations.contains(label))
      continue;
    if (labelled.emplace(head, tail).second) relations.push_back({label, found[head], found[tail]});
  }
  return relations;
}

Documents ceiling_sample(const Documents& gold) {
  std::size_t sentences = 0;
  for (const Document& document : gold) sentences += sentence_count(document);
  const std::size_t stride = (sentences + ceiling_sentences - 1) / ceiling_sentences;
  Documents sample;
  for (std::size_t i = 0; i < gold.size(); i += stride) {
    if (sentence_count(gold[i]) <= ceiling_sentences) {
      sample.push_back(gold[i]);
      continue;
    }
    Documents parts = split_sentences(with_whole_entities(gold[i]));
    for (std::size_t part = 0; part < parts.size(); part += stride) sample.push_back(std::move(parts[part]));
  }
  return sample;
}

}  // namespace

LabelCensus count_labels(const Documents& documents) {
  LabelCensus census;
  for (const Document& document : documents) {
    for (const Entity& entity : document.entities) {
      ++census.entities[entity.label];
      census.cut_entities += is_cut(entity, document) ? 1 : 0;
    }
    for (const Relation& relation : document.relations) {
      ++(is_within_sentence(relation, document) ? census.relations[relation.label] : census.relations_across);
    }
  }
  return census;
}

std::vector<Score> score_ceilings(const Documents& gold, const LabelCensus& training,
                                  const Labels& symmetric) {
  std::vector<Score> ceilings;
  for (EvaluationSet& set :
       evaluation_sets("", ceiling_sample(gold), !training.relations.empty(), symmetric)) {
    Documents answers = set.gold;
    annotate_sentences(answers, [&](Documents& sentences) {
      for (Document& sentence : sentences) {
        Document answer = as_given(sentence, set.task);
        if (set.task != Task::relations) answer.entities = taggable_entities(sentence, training);
        if (set.task != Task::entities) answer.relations = pair_relations(sentence, answer, training);
        sentence = std::move(answer);
      }
    });
    for (CountedScore& counted : score_predictions({std::move(set), std::move(answers)}))
      ceilings.push_back(std::move(counted.score));
  }
  std::ranges::sort(ceilings, {}, &Score::metric);
  return ceilings;
}

}  // namespace kdlab
