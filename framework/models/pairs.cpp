#include "framework/models/pairs.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "datasets/io/input_error.h"

namespace kdlab {

std::vector<Mention> mentions_of(const Sentence& sentence, const Tokens& tokens) {
  std::vector<Mention> mentions;
  for (int i = 0; i < std::ssize(sentence.entities); ++i) {
    std::vector<int> words = words_of(sentence.entities[i], tokens.words);
    if (!words.empty()) mentions.push_back({i, std::move(words)});
  }
  return mentions;
}

void require_few_entities(const Sentence& sentence, std::size_t most) {
  if (sentence.entities.size() <= most) return;
  throw InputError(
      std::format("the sentence that starts \"{}\" has {} entities, and the limit is {}. If its line holds "
                  "several sentences, set sentences to \"running\"",
                  text_of({.spans = {{0, 40}}}, sentence), sentence.entities.size(), most));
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
