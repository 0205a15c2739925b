#include "metrics/reach.h"

#include <algorithm>
#include <map>
#include <set>

#include "datasets/iob.h"
#include "datasets/sentences.h"
#include "datasets/windows.h"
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
  for (const auto& [label, head, tail, confidence, tentative] : gold.relations) {
    if (head == tail || !found.contains(head) || !found.contains(tail) || !training.relations.contains(label))
      continue;
    if (labelled.emplace(head, tail).second) relations.push_back({label, found[head], found[tail]});
  }
  return relations;
}

/// The gold entities that the joint model could find. `found` gets the answer's index of each.
std::vector<Entity> spannable_entities(const Document& gold, const LabelCensus& training,
                                       const AnnotationSchema& schema, std::map<int, int>& found) {
  const std::vector<Word> tokens = tokens_of(gold), words = words_in(gold, WordSplit::punctuation);
  std::vector<Entity> hulls, entities;
  std::vector<int> origins;
  for (int i = 0; i < std::ssize(gold.entities); ++i) {
    const Entity& entity = gold.entities[i];
    const std::vector<int> own = words_of(entity, tokens);
    if (own.empty() || is_cut(entity, gold) || !training.entities.contains(entity.label)) continue;
    Entity hull = entity_over(entity.label, tokens, own.front(), own.back());
    if (std::ssize(words_of(hull, words)) > schema.widest) continue;
    hulls.push_back(std::move(hull));
    origins.push_back(i);
  }
  for (const int i : compatible_entities(hulls, schema)) {
    found[origins[i]] = std::ssize(entities);
    entities.push_back(hulls[i]);
    if (schema.gaps)
      entities.back().spans = fragments_of(words_of(gold.entities[origins[i]], tokens), tokens);
  }
  return entities;
}

Document joint_answer(const Document& gold, Task task, const LabelCensus& training,
                      const AnnotationSchema& schema) {
  Document answer = as_given(gold, task);
  std::map<int, int> found;
  for (int i = 0; i < std::ssize(answer.entities); ++i) found[i] = i;
  if (task != Task::relations) answer.entities = spannable_entities(gold, training, schema, found);
  std::set<std::pair<int, int>> labelled;
  for (const Relation& r : gold.relations) {
    if (r.head == r.tail || !found.contains(r.head) || !found.contains(r.tail)) continue;
    if (!schema.across_sentences && !is_within_sentence(r, gold)) continue;
    if (schema.relations.contains({gold.entities[r.head].label, r.label, gold.entities[r.tail].label}) &&
        labelled.emplace(r.head, r.tail).second)
      answer.relations.push_back({r.label, found[r.head], found[r.tail]});
  }
  return answer;
}

/// Scores what `answer` makes of each gold window.
std::vector<Score> ceilings_of(const Documents& gold, bool with_relations, const Labels& symmetric,
                               int window, const std::function<Document(const Document&, Task)>& answer) {
  std::vector<Score> ceilings;
  for (EvaluationSet& set : evaluation_sets("", ceiling_sample(gold), with_relations, symmetric)) {
    Documents answers = set.gold;
    annotate_windows(answers, window, [&](Documents& windows) {
      for (Document& one : windows) one = answer(one, set.task);
    });
    for (CountedScore& counted : score_predictions({std::move(set), std::move(answers)}))
      ceilings.push_back(std::move(counted.score));
  }
  std::ranges::sort(ceilings, {}, &Score::metric);
  return ceilings;
}

}  // namespace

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

std::vector<Score> score_ceilings(const Documents& gold, const LabelCensus& training,
                                  const Labels& symmetric) {
  return ceilings_of(gold, !training.relations.empty(), symmetric, 0,
                     [&](const Document& sentence, Task task) {
                       Document answer = as_given(sentence, task);
                       if (task != Task::relations) answer.entities = taggable_entities(sentence, training);
                       if (task != Task::entities)
                         answer.relations = pair_relations(sentence, answer, training);
                       return answer;
                     });
}

std::vector<Score> joint_ceilings(const Documents& gold, const LabelCensus& training,
                                  const AnnotationSchema& schema, int window, const Labels& symmetric) {
  return ceilings_of(gold, !schema.relations.empty(), symmetric, window, [&](const Document& one, Task task) {
    return joint_answer(one, task, training, schema);
  });
}

}  // namespace kdlab
