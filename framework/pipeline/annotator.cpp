#include "framework/pipeline/annotator.h"

#include "datasets/io/input_limits.h"
#include "framework/models/pairs.h"

namespace kdlab {

Annotator::Annotator(ModelFolder entities, std::optional<ModelFolder> relations, const Compute& compute,
                     Thresholds thresholds)
    : entities_{std::move(entities)}, compute_(compute), thresholds_(thresholds) {
  if (relations) relations_ = Stage{std::move(*relations)};
}

void Annotator::apply(Stage& stage, Sentences& sentences, double none_bias) {
  if (!stage.labeller) stage.labeller = load_labeller(stage.folder.path, compute_);
  stage.labeller->annotate(sentences, {none_bias, stage.folder.memo});
}

void Annotator::find_entities(Sentences& sentences) {
  apply(entities_, sentences, 0);
  for (Sentence& sentence : sentences) {
    std::erase_if(sentence.entities,
                  [&](const Entity& entity) { return entity.confidence < thresholds_.min_confidence; });
    require_few_entities(sentence, max_sentence_entities);
  }
}

void Annotator::annotate(Sentences& sentences, bool given_entities) {
  if (!given_entities) find_entities(sentences);
  if (relations_) {
    apply(*relations_, sentences,
          given_entities ? thresholds_.none_bias_given : thresholds_.none_bias_predicted);
  }
}

}  // namespace kdlab
