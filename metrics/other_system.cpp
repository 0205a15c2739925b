#include "metrics/other_system.h"

#include "datasets/align.h"
#include "datasets/sentences.h"

namespace kdlab {

std::vector<Predictions> answers_of(const Documents& predicted, std::span<const EvaluationSet> sets) {
  std::vector<Predictions> answers;
  for (const EvaluationSet& set : sets) {
    Predictions answer = predictions_for(set, align_with_gold(predicted, set.gold));
    if (set.task == Task::relations &&
        total_of(count_rows(metric_named("entities"), answer)).tally().f1() < 1)
      continue;
    answers.push_back(std::move(answer));
  }
  return answers;
}

std::vector<EvaluationSet> whole_corpus_sets(Documents gold, bool with_relations, const Labels& symmetric) {
  for (Document& document : gold) cut_sentences(document, {.split = SentenceSplit::lines});
  return evaluation_sets("testing", std::move(gold), with_relations, symmetric);
}

}  // namespace kdlab
