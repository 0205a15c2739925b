#include "framework/pipeline/annotator.h"

#include "datasets/io/input_error.h"

namespace kdlab {

Annotator::Annotator(const std::vector<ModelFolder>& models, HeadSettings decoding, const Compute& compute)
    : decoding_(std::move(decoding)), compute_(compute) {
  for (const ModelFolder& folder : models) stages_.push_back({folder});
}

void Annotator::annotate(Documents& documents, Task task) {
  for (auto& [folder, model] : stages_) {
    if (!serves(folder.task, task)) continue;
    if (!model) model = load_model(folder.path, compute_);
    model->annotate(documents, {decoding_, task, folder.cache});
    Problems problems;
    for (const Document& document : documents) check_limits(document, problems);
    if (!problems.messages.empty()) throw DenseSentence(problems.messages.front());
  }
}

Documents Annotator::answer(const EvaluationSet& set, bool all) {
  if (set.task == Task::entities && found_entities_.contains(set.split))
    return std::move(found_entities_.extract(set.split).mapped());
  Documents predicted(set.gold.size());
  for (const bool scored : {true, false}) {
    Documents group;
    for (const Document& gold : set.gold) {
      if (is_scored(set, gold) == scored) group.push_back(as_given(gold, set.task));
    }
    if (scored || all) annotate(group, set.task);
    for (std::size_t i = 0, next = 0; i < predicted.size(); ++i) {
      if (is_scored(set, set.gold[i]) == scored) predicted[i] = std::move(group[next++]);
    }
  }
  // The challenge's scenarios each have sentences of their own.
  if (set.task == Task::end_to_end && !set.official_layout) {
    for (Document& document : found_entities_[set.split] = predicted) document.relations.clear();
  }
  return predicted;
}

}  // namespace kdlab
