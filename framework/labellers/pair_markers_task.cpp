#include "framework/labellers/pair_markers_task.h"

#include <algorithm>
#include <cmath>

#include "framework/labellers/marking.h"

namespace kdlab {
namespace {

/// Calls visit(head, tail) for each ordered pair of different mentions.
template <class Visit>
void each_pair(const Sentence& sentence, const Tokens& tokens, const Visit& visit) {
  const std::vector<Mention> mentions = mentions_of(sentence, tokens);
  for (const Mention& head : mentions) {
    for (const Mention& tail : mentions) {
      if (&head != &tail) visit(head, tail);
    }
  }
}

std::vector<int> words_of_both(const Mention& head, const Mention& tail) {
  std::vector<int> words;
  std::ranges::set_union(head.words, tail.words, std::back_inserter(words));
  return words;
}

class PairMarkersTask : public Task {
 public:
  PairMarkersTask(const ModelCard& card, int room)
      : card_(card), labels_(iob_labels(card.types)), room_(room) {}

  const std::vector<std::string>& labels() const override { return labels_; }

  std::vector<Marker> markers() const override {
    return {{"<head>", "["}, {"</head>", "]"}, {"<tail>", "{"}, {"</tail>", "}"}};
  }

  Examples lessons(const Sentence& gold, const Tokens& tokens, int& left_out) const override {
    const auto types = pair_labels(gold, card_.types, left_out);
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

  Examples questions(const Sentence& sentence, const Tokens& tokens) const override {
    Examples examples;
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      examples.push_back(example(tokens, head, tail, {}));
    });
    return examples;
  }

  void decode(Sentence& sentence, const Tokens& tokens, const Outputs& next,
              double none_bias) const override {
    const double none_weight = std::exp(none_bias) / card_.keep_unrelated;
    each_pair(sentence, tokens, [&](const Mention& head, const Mention& tail) {
      std::vector<float> scores(1 + card_.types.size());
      for (auto words = words_of_both(head, tail).size(); words > 0; --words) {
        const auto probabilities = next();
        for (std::size_t tag = 0; tag < labels_.size(); ++tag) scores[(tag + 1) / 2] += probabilities[tag];
      }
      add_likeliest(sentence, head.entity, tail.entity, std::move(scores), none_weight, card_.types);
    });
  }

  MatchCounts match(const Sentence& gold, const Sentence& predicted) const override {
    return match_relations(gold, predicted);
  }

 private:
  /// With `tags`, one per word, it reads every word; without, the two entities' words alone. Both entities
  /// must be in sight of each other, so a sentence that is too long keeps them and the words nearest to them.
  Example example(const Tokens& tokens, const Mention& head, const Mention& tail,
                  const std::vector<int>& tags) const {
    const MarkedSentence marked =
        mark(tokens, {{&head, card_.first_marker}, {&tail, card_.first_marker + 2}});
    const std::vector<int> named = words_of_both(head, tail);
    const std::vector<bool> kept = nearest_words(tokens, named);
    Example example;
    int copied = 0;
    for (int word = 0; word < std::ssize(tokens.words); ++word) {
      const int start = marked.word_starts[word];
      const int end = start + std::ssize(tokens.pieces[word]);
      example.pieces.insert(example.pieces.end(), marked.pieces.begin() + copied,
                            marked.pieces.begin() + (kept[word] ? end : start));
      copied = end;
      if (tags.empty() ? !std::ranges::binary_search(named, word) : !kept[word]) continue;
      example.reads.push_back(std::ssize(example.pieces) - (end - start));
      if (!tags.empty()) example.labels.push_back(tags[word]);
    }
    example.pieces.insert(example.pieces.end(), marked.pieces.begin() + copied, marked.pieces.end());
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
  std::vector<std::string> labels_;
  int room_;
};

}  // namespace

std::unique_ptr<Task> make_pair_markers_task(const ModelCard& card, int room) {
  return std::make_unique<PairMarkersTask>(card, room);
}

}  // namespace kdlab
