// Subtask B in one encoder pass per sentence: every ordered entity pair is scored from the same states.

#include <algorithm>
#include <cmath>

#include "framework/models/heads/pair_classifier.h"
#include "framework/models/heads/pairs.h"
#include "framework/models/labellers.h"
#include "framework/models/sentence_head.h"

namespace kdlab {
namespace {

class PairScorerHead : public SentenceHead {
 public:
  /// One more span type stands for those that training never met.
  PairScorerHead(const ModelCard& card, int width)
      : card_(card),
        labels_(card.types),
        classifier_(width, std::ssize(card.types) + 1, std::ssize(card.entity_types) + 1,
                    {.top_layers = static_cast<int>(setting(card.settings, "per_head_layers"))}) {
    labels_.insert(labels_.begin(), "O");
  }

  const std::vector<std::string>& labels() const override { return labels_; }
  std::vector<Parameter*> parameters() override { return classifier_.parameters(); }
  int top_layers() const override { return classifier_.top_layers(); }
  Tensor logits(const Encoded& batch) const override { return classifier_.logits(batch); }

  Examples training_examples(const Document& gold, const Tokens& tokens, int& left_out) const override {
    const auto types = pair_labels(gold, card_, left_out);
    Examples examples = inference_examples(gold, tokens);
    each_pair(gold, tokens, [&](const Mention& head, const Mention& tail) {
      examples[0].labels.push_back(types[head.entity][tail.entity]);
    });
    return examples;
  }

  Examples inference_examples(const Document& sentence, const Tokens& tokens) const override {
    if (top_layers() > 0) require_few_entities(sentence, most_encoded_entities);
    Example example = every_word(tokens);
    for (const Mention& mention : mentions_of(sentence, tokens)) {
      const auto type = std::ranges::find(card_.entity_types, sentence.entities[mention.entity].label);
      example.spans.push_back({mention.words, static_cast<int>(type - card_.entity_types.begin())});
    }
    return example.spans.size() < 2 ? Examples{} : Examples{example};
  }

  void decode(Document& sentence, const Tokens& tokens, const Outputs& next,
              const Decoding& decoding) const override {
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      // The network takes its entities for granted, but a relation is right only if both are.
      const float both =
          sentence.entities[head.entity].confidence * sentence.entities[tail.entity].confidence;
      std::vector<float> scores;
      for (const float probability : next()) scores.push_back(probability * both);
      scores[0] += 1 - both;
      add_likeliest(sentence, head.entity, tail.entity, std::move(scores), std::exp(none_bias(decoding)),
                    card_);
    });
  }

 private:
  ModelCard card_;
  std::vector<std::string> labels_;
  PairClassifier classifier_;
};

}  // namespace

std::unique_ptr<Head> make_pair_scorer_head(const ModelCard& card, const EncoderShape& encoder) {
  return std::make_unique<PairScorerHead>(card, encoder.width);
}

}  // namespace kdlab
