#pragma once

#include <random>

#include "datasets/sentences.h"
#include "datasets/words.h"

namespace kdlab::test {

/// Sentences of awkward words, with entities that nest, overlap and skip words, and relations of every kind.
/// No two entities of a sentence have the same spans, and no relation is repeated.
inline Documents random_sentences(unsigned seed, int count) {
  static const std::vector<std::string> vocabulary{"asma",  "niño", "e\u0301l", "🙂",  "漢", "x-ray",
                                                   "(B12)", "\"",   "a;b",      "3,5", "T1", "#"};
  static const std::vector<std::string> relation_labels{"is-a", "same-as", "causes"};
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  Documents sentences(count);
  for (Document& sentence : sentences) {
    sentence.text = decode_utf8("s" + std::to_string(&sentence - sentences.data()));
    for (int i = below(10); i > 0; --i)
      sentence.text += decode_utf8((below(8) ? " " : "  ") + vocabulary[below(vocabulary.size())]);
    const std::vector<Word> words = split_words(sentence.text);
    const int size = static_cast<int>(words.size());
    for (int first = 0; first < size; ++first) {
      if (below(2)) continue;
      const int last = std::min(first + below(3), size - 1);
      Entity entity = entity_over(below(2) ? "Concept" : "Acción", words, first, last);
      if (below(3) > 0) entity.spans = solid_spans(entity.spans, sentence.text);
      if (below(5) == 0 && last + 2 < size) entity.spans.push_back(words[last + 2].span);
      sentence.entities.push_back(entity);
    }
    for (int head = 0; head < std::ssize(sentence.entities); ++head) {
      for (int tail = 0; tail < std::ssize(sentence.entities); ++tail) {
        if (below(5) == 0) sentence.relations.push_back({relation_labels[below(3)], head, tail});
      }
    }
  }
  return sentences;
}

/// Those sentences as one document with a line for each, and some relations from one to another.
inline Document random_document(unsigned seed, int count) {
  Document document{.name = "random" + std::to_string(seed)};
  for (const Document& sentence : random_sentences(seed, count)) {
    const int first = std::ssize(document.entities), start = std::ssize(document.text);
    for (const Entity& entity : sentence.entities) document.entities.push_back(shifted(entity, start));
    for (const Relation& r : sentence.relations)
      document.relations.push_back({r.label, first + r.head, first + r.tail});
    if (first > 1 && !sentence.entities.empty()) {
      document.relations.push_back({"follows", first, first / 2});
      document.relations.push_back({"precedes", first - 1, first});
    }
    document.text += sentence.text + U'\n';
  }
  cut_sentences(document, {});
  return document;
}

/// Each sentence with its text and annotations alone.
inline Documents bare(const Documents& documents) {
  Documents sentences = split_sentences(documents);
  for (Document& sentence : sentences) sentence = {sentence.text, sentence.entities, sentence.relations};
  return sentences;
}

/// The same without the entities' ids.
inline Documents without_ids(const Documents& documents) {
  Documents sentences = bare(documents);
  for (Document& sentence : sentences) {
    for (Entity& entity : sentence.entities) entity.id.clear();
  }
  return sentences;
}

}  // namespace kdlab::test
