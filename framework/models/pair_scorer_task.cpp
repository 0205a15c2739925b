#include "framework/models/pair_scorer_task.h"

#include <algorithm>
#include <cmath>

#include "framework/models/head.h"
#include "framework/models/pairs.h"

namespace kdlab {
namespace {

class PairScorerTask : public Task {
 public:
  explicit PairScorerTask(const ModelCard& card) : card_(card), labels_(card.types) {
    labels_.insert(labels_.begin(), "O");
  }

  const std::vector<std::string>& labels() const override { return labels_; }

  /// One more span type stands for those that training never met.
  std::unique_ptr<Head> make_head(int width) const override {
    return make_pair_head(width, std::ssize(labels_), std::ssize(card_.entity_types) + 1,
                          card_.per_head_layers);
  }

  Examples lessons(const Sentence& gold, const Tokens& tokens, int& left_out) const override {
    const auto types = pair_labels(gold, card_.types, left_out);
    Examples examples = questions(gold, tokens);
    each_pair(gold, tokens, [&](const Mention& head, const Mention& tail) {
      examples[0].labels.push_back(types[head.entity][tail.entity]);
    });
    return examples;
  }

  Examples questions(const Sentence& sentence, const Tokens& tokens) const override {
    if (card_.per_head_layers > 0) require_few_entities(sentence, most_encoded_entities);
    Example example = every_word(tokens);
    for (const Mention& mention : mentions_of(sentence, tokens)) {
      const auto type = std::ranges::find(card_.entity_types, sentence.entities[mention.entity].label);
      example.spans.push_back({mention.words, static_cast<int>(type - card_.entity_types.begin())});
    }
    return example.spans.size() < 2 ? Examples{} : Examples{example};
  }

  void decode(Sentence& sentence, const Tokens& tokens, const Outputs& next,
              double none_bias) const override {
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      // The network takes its entities for granted, but a relation is right only if both are.
      const float both =
          sentence.entities[head.entity].confidence * sentence.entities[tail.entity].confidence;
      std::vector<float> scores;
      for (const float probability : next()) scores.push_back(probability * both);
      scores[0] += 1 - both;
      add_likeliest(sentence, head.entity, tail.entity, std::move(scores), std::exp(none_bias), card_.types);
    });
  }

  MatchCounts match(const Sentence& gold, const Sentence& predicted) const override {
    return match_relations(gold, predicted);
  }

 private:
  ModelCard card_;
  std::vector<std::string> labels_;
};

}  // namespace

std::unique_ptr<Task> make_pair_scorer_task(const ModelCard& card) {
  return std::make_unique<PairScorerTask>(card);
}

}  // namespace kdlab
