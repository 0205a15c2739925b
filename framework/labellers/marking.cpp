#include "framework/labellers/marking.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace kdlab {

std::vector<Mention> mentions_of(const Sentence& sentence, const Tokens& tokens) {
  std::vector<Mention> mentions;
  for (int i = 0; i < std::ssize(sentence.entities); ++i) {
    std::vector<int> words = words_of(sentence.entities[i], tokens.words);
    if (!words.empty()) mentions.push_back({i, std::move(words)});
  }
  return mentions;
}

MarkedSentence mark(const Tokens& tokens, const std::vector<Marking>& markings) {
  const auto first_word = [&](int m) { return markings[m].mention->words.front(); };
  const auto last_word = [&](int m) { return markings[m].mention->words.back(); };
  std::vector<int> outer_first(markings.size());
  std::iota(outer_first.begin(), outer_first.end(), 0);
  std::ranges::sort(outer_first, {}, [&](int m) { return std::tuple(first_word(m), -last_word(m), m); });

  MarkedSentence marked{.openings = std::vector<int>(markings.size())};
  for (int word = 0; word < std::ssize(tokens.words); ++word) {
    for (const int m : outer_first) {
      if (first_word(m) != word) continue;
      marked.openings[m] = std::ssize(marked.pieces);
      marked.pieces.push_back(markings[m].opening);
    }
    marked.word_starts.push_back(std::ssize(marked.pieces));
    marked.pieces.insert(marked.pieces.end(), tokens.pieces[word].begin(), tokens.pieces[word].end());
    for (const int m : std::views::reverse(outer_first)) {
      if (last_word(m) == word) marked.pieces.push_back(markings[m].opening + 1);
    }
  }
  return marked;
}

std::vector<std::vector<int>> pair_labels(const Sentence& gold, const std::vector<std::string>& types,
                                          int& left_out) {
  std::vector labels(gold.entities.size(), std::vector<int>(gold.entities.size()));
  for (const Relation& relation : gold.relations) {
    int& label = labels[relation.head][relation.tail];
    if (label != 0 || relation.head == relation.tail) {
      ++left_out;
    } else {
      label = 1 + index_of(types, relation.label);
    }
  }
  return labels;
}

void add_likeliest(Sentence& sentence, int head, int tail, std::vector<float> scores, double none_weight,
                   const std::vector<std::string>& types) {
  scores[0] *= none_weight;
  const int best = std::ranges::max_element(scores) - scores.begin();
  if (best == 0) return;
  sentence.relations.push_back(
      {types[best - 1], head, tail, scores[best] / std::reduce(scores.begin(), scores.end())});
}

}  // namespace kdlab
