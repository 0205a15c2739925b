#include "framework/models/heads/pairs.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "datasets/io/input_error.h"

namespace kdlab {

std::vector<Mention> mentions_of(const Document& sentence, const Tokens& tokens) {
  std::vector<Mention> mentions;
  for (int i = 0; i < std::ssize(sentence.entities); ++i) {
    std::vector<int> words = words_of(sentence.entities[i], tokens.words);
    if (!words.empty()) mentions.push_back({i, std::move(words)});
  }
  return mentions;
}

void require_few_entities(const Document& sentence, std::size_t most) {
  if (sentence.entities.size() <= most) return;
  throw DenseSentence(std::format(
      "{}:{}: the sentence that starts \"{}\" has {} entities, and the limit is {}. If its line holds "
      "several sentences, set sentences to \"running\"",
      sentence.file.empty() ? sentence.name : sentence.file, sentence.line,
      text_of({.spans = {{0, 40}}}, sentence), sentence.entities.size(), most));
}

std::vector<std::vector<int>> pair_labels(const Document& gold, const ModelCard& card, int& left_out) {
  std::vector labels(gold.entities.size(), std::vector<int>(gold.entities.size()));
  for (const Relation& relation : gold.relations) {
    int& label = labels[relation.head][relation.tail];
    if (label != 0 || relation.head == relation.tail) {
      ++left_out;
    } else {
      label = 1 + index_of(card.types, relation.label);
    }
  }
  for (const Relation& relation : gold.relations) {
    int& reverse = labels[relation.tail][relation.head];
    if (reverse == 0 && relation.head != relation.tail && card.symmetric.contains(relation.label))
      reverse = 1 + index_of(card.types, relation.label);
  }
  return labels;
}

void add_relation(Document& document, Relation found, const Labels& symmetric) {
  if (symmetric.contains(found.label)) {
    for (Relation& other : document.relations) {
      if (other.head != found.tail || other.tail != found.head || other.label != found.label) continue;
      if (other.confidence < found.confidence) other = std::move(found);
      return;
    }
  }
  document.relations.push_back(std::move(found));
}

void add_likeliest(Document& sentence, int head, int tail, std::vector<float> scores, double none_weight,
                   const ModelCard& card) {
  scores[0] *= none_weight;
  const int best = std::ranges::max_element(scores) - scores.begin();
  if (best == 0) return;
  const float confidence = scores[best] / std::reduce(scores.begin(), scores.end());
  add_relation(sentence, {card.types[best - 1], head, tail, confidence}, card.symmetric);
}

double none_bias(const Decoding& decoding) {
  return setting(decoding.settings,
                 decoding.task == Task::relations ? "none_bias_given" : "none_bias_predicted");
}

}  // namespace kdlab
