#include "framework/models/iob_task.h"

#include <algorithm>

#include "datasets/iob.h"

namespace kdlab {
namespace {

class IobTask : public Task {
 public:
  explicit IobTask(const ModelCard& card) : labels_(iob_labels(card.types)) {}

  const std::vector<std::string>& labels() const override { return labels_; }

  Examples lessons(const Sentence& gold, const Tokens& tokens, int& left_out) const override {
    Examples examples = questions(gold, tokens);
    const IobTags iob = to_iob(gold.entities, tokens.words);
    left_out += iob.left_out;
    for (const std::string& tag : iob.tags) examples[0].labels.push_back(index_of(labels_, tag));
    return examples;
  }

  Examples questions(const Sentence&, const Tokens& tokens) const override {
    return tokens.words.empty() ? Examples{} : Examples{every_word(tokens)};
  }

  void decode(Sentence& sentence, const Tokens& tokens, const Outputs& next, double) const override {
    std::vector<std::string> tags;
    std::vector<float> confidences;
    while (tags.size() < tokens.words.size()) {
      const auto probabilities = next();
      const auto best = std::ranges::max_element(probabilities);
      tags.push_back(labels_[best - probabilities.begin()]);
      confidences.push_back(*best);
    }
    sentence.entities = from_iob(tags, tokens.words, confidences);
  }

  MatchCounts match(const Sentence& gold, const Sentence& predicted) const override {
    return match_entities(gold, predicted);
  }

 private:
  std::vector<std::string> labels_;
};

}  // namespace

std::unique_ptr<Task> make_iob_task(const ModelCard& card) { return std::make_unique<IobTask>(card); }

}  // namespace kdlab
