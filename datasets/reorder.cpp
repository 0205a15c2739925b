#include "datasets/reorder.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>

#include "datasets/io/text.h"

namespace kdlab {
namespace {

constexpr double reversed_share = 0.7;  // of the phrases
constexpr double crossed_share = 0.5;   // of the "de" between two entities: English has "X of Y" too

/// A word that takes its entities along when it moves.
struct LooseWord {
  std::string text;
  std::set<int> entities;

  bool is_link() const { return text == "de" || text == "del"; }
  bool is_article() const {
    static const std::set<std::string_view> articles{"el",  "la",  "los", "las", "un",  "una", "El", "La",
                                                     "Los", "Las", "Un",  "Una", "del", "al",  "su", "sus"};
    return articles.contains(text);
  }
  UChar32 initial() const { return decode_utf8(text)[0]; }
};
using LooseWords = std::vector<LooseWord>;

/// A noun and the modifiers that follow it.
struct NounPhrase {
  std::vector<LooseWords> parts;  // without the links between them. A name in capitals is one part
  std::set<int> entities;
  int end = 0;  // the index of the word after it
};

class Reorderer {
 public:
  Reorderer(const Document& sentence, WordSplit split, std::mt19937_64& random)
      : sentence_(sentence), random_(random) {
    const std::vector<Word> words = words_in(sentence, split);
    for (const Word& word : words) words_.push_back({word.text});
    for (int i = 0; i < std::ssize(sentence.entities); ++i) {
      for (const int word : words_of(sentence.entities[i], words)) words_[word].entities.insert(i);
    }
  }

  Document copy() {
    LooseWords order;
    for (int first = 0; first < std::ssize(words_);) {
      const NounPhrase phrase = phrase_from(first);
      if (happens(reversed_share)) {
        std::ranges::copy(phrase.parts | std::views::reverse | std::views::join, std::back_inserter(order));
      } else {
        order.insert(order.end(), words_.begin() + first, words_.begin() + phrase.end);
      }
      first = phrase.end;
    }
    return written(order);
  }

 private:
  bool happens(double share) { return std::bernoulli_distribution(share)(random_); }
  const std::string& label_at(int word) const {
    return sentence_.entities[*words_[word].entities.begin()].label;
  }

  /// The word of an entity that stands at `position`, or there behind "de" and an article.
  std::optional<int> modifier_at(int position) const {
    const int size = std::ssize(words_);
    int word = position;
    if (word < size && words_[word].is_link())
      word += word + 1 < size && words_[word + 1].is_article() ? 2 : 1;
    if (word >= size || words_[word].entities.empty() || !u_isalpha(words_[word].initial())) return {};
    const auto is_needed = [&](const LooseWord& link) {
      return !std::ranges::includes(words_[word].entities, link.entities);
    };
    if (std::ranges::any_of(std::span(words_).subspan(position, word - position), is_needed)) return {};
    return word;
  }

  /// Side by side, entities of different types may be a verb and its object, unless an article leads them.
  bool belongs_to(const NounPhrase& phrase, int word, bool after_article) {
    const int entity = *words_[word].entities.begin();
    if (phrase.entities.contains(entity)) return true;
    const auto relates = [&](int Relation::* inside, int Relation::* outside) {
      return std::ranges::any_of(sentence_.relations, [&](const Relation& relation) {
        return phrase.entities.contains(relation.*inside) && relation.*outside == entity;
      });
    };
    const bool depends = relates(&Relation::head, &Relation::tail);
    if (!depends && !relates(&Relation::tail, &Relation::head)) return false;
    if (word > phrase.end) return happens(crossed_share);
    return label_at(word) == label_at(word - 1) || (depends && after_article);
  }

  NounPhrase phrase_from(int first) {
    NounPhrase phrase{{{words_[first]}}, words_[first].entities, first + 1};
    const bool after_article = first > 0 && words_[first - 1].is_article();
    while (const std::optional<int> word = modifier_at(phrase.end)) {
      if (!belongs_to(phrase, *word, after_article)) break;
      const LooseWord& next = words_[*word];
      const bool name =
          *word == phrase.end && u_isupper(words_[*word - 1].initial()) && u_isupper(next.initial());
      (name ? phrase.parts.back() : phrase.parts.emplace_back()).push_back(next);
      phrase.entities.insert(next.entities.begin(), next.entities.end());
      phrase.end = *word + 1;
    }
    return phrase;
  }

  Document written(const LooseWords& words) const {
    Document sentence{.entities = sentence_.entities, .relations = sentence_.relations};
    for (Entity& entity : sentence.entities) entity.spans.clear();
    for (int start = 0; const LooseWord& word : words) {
      sentence.text += (start > 0 ? U" " : U"") + decode_utf8(word.text);
      const int end = std::ssize(sentence.text);
      for (const int entity : word.entities) sentence.entities[entity].spans.push_back({start, end});
      start = end + 1;
    }
    return sentence;
  }

  const Document& sentence_;
  std::mt19937_64& random_;
  LooseWords words_;
};

}  // namespace

bool is_reordered(const Document& document) { return document.language == "es"; }

Documents reordered_copies(const Documents& sentences, int copies, WordSplit split, std::int64_t seed) {
  std::mt19937_64 random(seed);
  Documents all;
  for (const Document& sentence : sentences) {
    Reorderer reorderer(sentence, split, random);
    for (int i = 0; i < copies; ++i) all.push_back(is_reordered(sentence) ? reorderer.copy() : sentence);
  }
  return all;
}

}  // namespace kdlab
