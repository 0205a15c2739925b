// The paper's subtask A: one example per sentence, with an IOB tag on each word's first piece.

#include "datasets/iob.h"

#include <algorithm>

#include "framework/models/heads/token_classifier.h"
#include "framework/models/labellers.h"

namespace kdlab {
namespace {

class IobHead : public TokenClassifier {
 public:
  using TokenClassifier::TokenClassifier;

  Examples training_examples(const Document& gold, const Tokens& tokens, int& left_out) const override {
    Examples examples = inference_examples(gold, tokens);
    const IobTags iob = to_iob(gold.entities, tokens.words);
    left_out += iob.left_out;
    for (const std::string& tag : iob.tags) examples[0].labels.push_back(index_of(labels(), tag));
    return examples;
  }

  Examples inference_examples(const Document&, const Tokens& tokens) const override {
    return tokens.words.empty() ? Examples{} : Examples{every_word(tokens)};
  }

  void decode(Document& sentence, const Tokens& tokens, const Outputs& next,
              const Decoding& decoding) const override {
    // A token that the file gave may be several words. It takes the tag of its first.
    const std::vector<Word> tagged = sentence.tokens.empty() ? tokens.words : tokens_of(sentence);
    std::vector<std::string> tags;
    std::vector<float> confidences;
    for (const Word& word : tokens.words) {
      const auto probabilities = next();
      if (tags.size() == tagged.size() || word.span.start < tagged[tags.size()].span.start) continue;
      const auto best = std::ranges::max_element(probabilities);
      tags.push_back(labels()[best - probabilities.begin()]);
      confidences.push_back(*best);
    }
    sentence.entities = from_iob(tags, tagged, confidences);
    const double least = setting(decoding.settings, "min_confidence");
    std::erase_if(sentence.entities, [&](const Entity& entity) { return entity.confidence < least; });
  }
};

}  // namespace

std::unique_ptr<Head> make_iob_head(const ModelCard& card, const EncoderShape& encoder) {
  return std::make_unique<IobHead>(card, encoder.width);
}

}  // namespace kdlab
