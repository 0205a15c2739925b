// The paper's subtask B: one marked copy of the sentence per ordered entity pair, in which the two entities'
// words carry the relation as IOB tags. A pair takes the type, or none, with the highest mean probability
// over those words.

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "framework/models/heads/pairs.h"
#include "framework/models/heads/token_classifier.h"
#include "framework/models/labellers.h"

namespace kdlab {
namespace {

std::vector<int> words_of_both(const Mention& head, const Mention& tail) {
  std::vector<int> words;
  std::ranges::set_union(head.words, tail.words, std::back_inserter(words));
  return words;
}

class PairMarkersHead : public TokenClassifier {
 public:
  PairMarkersHead(const ModelCard& card, const EncoderShape& encoder)
      : TokenClassifier(card, encoder.width), card_(card), room_(encoder.room) {}

  double optional_share() const override { return setting(card_.settings, "keep_unrelated", 1); }

  std::vector<Marker> markers() const override {
    return {{"<head>", "["}, {"</head>", "]"}, {"<tail>", "{"}, {"</tail>", "}"}};
  }

  Examples training_examples(const Document& gold, const Tokens& tokens, int& left_out) const override {
    require_few_entities(gold, most_encoded_entities);
    const auto types = pair_labels(gold, card_, left_out);
    Examples examples;
    each_pair(gold, tokens, [&](const Mention& head, const Mention& tail) {
      const int type = types[head.entity][tail.entity];
      std::vector<int> tags(tokens.words.size());
      if (type > 0) {
        for (const int word : words_of_both(head, tail)) tags[word] = 2 * type;
        tags[head.words.front()] = tags[tail.words.front()] = 2 * type - 1;
      }
      examples.push_back(example(tokens, head, tail, tags));
      examples.back().optional = type == 0;
    });
    return examples;
  }

  Examples inference_examples(const Document& sentence, const Tokens& tokens) const override {
    require_few_entities(sentence, most_encoded_entities);
    Examples examples;
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      examples.push_back(example(tokens, head, tail, {}));
    });
    return examples;
  }

  void decode(Document& sentence, const Tokens& tokens, const Outputs& next,
              const Decoding& decoding) const override {
    const double none_weight = std::exp(none_bias(decoding)) / optional_share();
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      std::vector<float> scores(1 + card_.types.size());
      for (auto words = words_of_both(head, tail).size(); words > 0; --words) {
        const auto probabilities = next();
        for (std::size_t tag = 0; tag < labels().size(); ++tag) scores[(tag + 1) / 2] += probabilities[tag];
      }
      add_likeliest(sentence, head.entity, tail.entity, std::move(scores), none_weight, card_);
    });
  }

 private:
  /// With `tags`, one per word, every word has an output; without, only the two entities' words do. Both
  /// entities must be in sight of each other, so a sentence that is too long keeps them and the words nearest
  /// to them.
  Example example(const Tokens& tokens, const Mention& head, const Mention& tail,
                  const std::vector<int>& tags) const {
    const std::vector<int> named = words_of_both(head, tail);
    const std::vector<bool> kept = nearest_words(tokens, named);
    // Markers nest: the entity that starts first, or else ends last, or else the head, is outside.
    std::array marked{std::pair(&head.words, card_.first_marker),
                      std::pair(&tail.words, card_.first_marker + 2)};
    if (std::pair(tail.words.front(), -tail.words.back()) <
        std::pair(head.words.front(), -head.words.back())) {
      std::swap(marked[0], marked[1]);
    }
    Example example;
    for (int word = 0; word < std::ssize(tokens.words); ++word) {
      if (!kept[word]) continue;
      for (const auto& [words, opening] : marked) {
        if (words->front() == word) example.pieces.push_back(opening);
      }
      if (!tags.empty()) example.labels.push_back(tags[word]);
      if (!tags.empty() || std::ranges::binary_search(named, word))
        example.positions.push_back(std::ssize(example.pieces));
      example.pieces.insert(example.pieces.end(), tokens.pieces[word].begin(), tokens.pieces[word].end());
      for (const auto& [words, opening] : std::views::reverse(marked)) {
        if (words->back() == word) example.pieces.push_back(opening + 1);
      }
    }
    return example;
  }

  /// Which words to keep: the named ones, and ever more of their neighbours while there is room.
  std::vector<bool> nearest_words(const Tokens& tokens, std::vector<int> queue) const {
    std::vector<bool> kept(tokens.words.size());
    int room = room_ - 4;
    for (const int word : queue) {
      kept[word] = true;
      room -= std::ssize(tokens.pieces[word]);
    }
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const int word : {queue[i] - 1, queue[i] + 1}) {
        if (word < 0 || word == std::ssize(kept) || kept[word] || std::ssize(tokens.pieces[word]) > room)
          continue;
        kept[word] = true;
        room -= std::ssize(tokens.pieces[word]);
        queue.push_back(word);
      }
    }
    return kept;
  }

  ModelCard card_;
  int room_;
};

}  // namespace

std::unique_ptr<Head> make_pair_markers_head(const ModelCard& card, const EncoderShape& encoder) {
  return std::make_unique<PairMarkersHead>(card, encoder);
}

}  // namespace kdlab
