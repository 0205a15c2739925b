#pragma once

// What the relation heads share: the pairs of a sentence, their labels, and the choice among them.

#include "framework/models/head.h"

namespace kdlab {

/// An entity that covers at least one word.
struct Mention {
  int entity = 0;          // its index in the sentence
  std::vector<int> words;  // ascending
};

std::vector<Mention> mentions_of(const Document& sentence, const Tokens& tokens);

/// The most entities in a sentence, for a labeller whose encoder works on each pair.
inline constexpr std::size_t most_encoded_entities = 200;

/// Throws DenseSentence if the sentence has more than `most` entities, since pairs grow with their square.
void require_few_entities(const Document& sentence, std::size_t most);

/// Calls visit(head, tail) for each ordered pair of different mentions.
template <class Visit>
void each_pair(const Document& sentence, const Tokens& tokens, const Visit& visit) {
  const std::vector<Mention> mentions = mentions_of(sentence, tokens);
  for (const Mention& head : mentions) {
    for (const Mention& tail : mentions) {
      if (&head != &tail) visit(head, tail);
    }
  }
}

/// The label of the first relation from each entity to each other, as [head][tail]: 0 for none, else 1 + its
/// index in the card's types. A symmetric relation labels both directions. Adds the other relations to
/// `left_out`.
std::vector<std::vector<int>> pair_labels(const Document& gold, const ModelCard& card, int& left_out);

/// Of a symmetric relation that is found in both directions, the more confident one stays.
void add_relation(Document& document, Relation found, const Labels& symmetric);

/// Adds the likeliest relation to the sentence, unless that is none. `scores` are proportional to the
/// probabilities of no relation and of each type; the first is multiplied by `none_weight`.
void add_likeliest(Document& sentence, int head, int tail, std::vector<float> scores, double none_weight,
                   const ModelCard& card);

/// What is added to the log-probability of "no relation".
double none_bias(const Decoding& decoding);

}  // namespace kdlab
