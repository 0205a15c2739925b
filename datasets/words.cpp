#include "datasets/words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "datasets/io/composed.h"

namespace kdlab {
namespace {

/// Accents, joiners and the like belong to the character before them.
bool extends_character(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_M_MASK | U_GC_CF_MASK)) != 0 ||
         u_hasBinaryProperty(c, UCHAR_EMOJI_MODIFIER);
}

/// Ideographs are written without spaces, so each is a word, as each punctuation mark is.
bool forms_words(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK)) != 0 && !u_hasBinaryProperty(c, UCHAR_IDEOGRAPHIC);
}

/// Whether the character at `position`, which follows part of a word, is a hyphen within it or a number's
/// sign.
bool joins_compound(std::u32string_view text, std::size_t position) {
  const auto is_one_of = [&](std::u32string_view marks) { return marks.find(text[position]) != marks.npos; };
  const char32_t next = position + 1 < text.size() ? text[position + 1] : U' ';
  if (is_one_of(U"-\u2010\u2011")) return forms_words(next);
  return u_isdigit(text[position - 1]) && (is_one_of(U"%") || (is_one_of(U".,:") && u_isdigit(next)));
}

/// The Penn Treebank's tokenizer spells brackets out, in ways that no encoder met in pretraining.
const std::map<std::u32string_view, std::string> treebank_brackets = {
    {U"-LRB-", "("}, {U"-RRB-", ")"}, {U"-LSB-", "["}, {U"-RSB-", "]"}, {U"-LCB-", "{"}, {U"-RCB-", "}"}};

Word word_at(std::u32string_view text, Span span) { return {encode_utf8(composed(slice(text, span))), span}; }

}  // namespace

std::vector<Word> split_words(std::u32string_view text, WordSplit split) {
  const int size = static_cast<int>(text.size());
  std::vector<Word> words;
  for (int start = 0, end = 1; start < size; start = end++) {
    if (is_space(text[start])) continue;
    const bool open = forms_words(text[start]);
    const auto continues = [&](char32_t c) {
      if (is_space(c)) return false;
      if (split == WordSplit::whitespace || extends_character(c)) return true;
      return open && (forms_words(c) || (split == WordSplit::compounds && joins_compound(text, end)));
    };
    while (end < size && continues(text[end])) ++end;
    words.push_back(word_at(text, {start, end}));
  }
  return words;
}

std::vector<Word> tokens_of(const Document& document, WordSplit split) {
  if (document.tokens.empty()) return split_words(document.text, split);
  std::vector<Word> tokens;
  tokens.reserve(document.tokens.size());
  for (const Span token : document.tokens) tokens.push_back(word_at(document.text, token));
  return tokens;
}

std::vector<Word> words_in(const Document& document, WordSplit split) {
  if (document.tokens.empty()) return split_words(document.text, split);
  std::vector<Word> words;
  for (const Span token : document.tokens) {
    if (const auto bracket = treebank_brackets.find(slice(document.text, token));
        bracket != treebank_brackets.end()) {
      words.push_back({bracket->second, token});
      continue;
    }
    for (Word& word : split_words(slice(document.text, token), split))
      words.push_back({std::move(word.text), {token.start + word.span.start, token.start + word.span.end}});
  }
  return words;
}

std::vector<int> words_of(const Entity& entity, const std::vector<Word>& words) {
  std::vector<int> indices;
  for (const Span span : entity.spans) {
    auto word = std::ranges::partition_point(words, [&](const Word& w) { return w.span.end <= span.start; });
    for (; word != words.end() && word->span.start < span.end; ++word)
      indices.push_back(word - words.begin());
  }
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

std::vector<Span> fragments_of(const std::vector<int>& indices, const std::vector<Word>& words) {
  std::vector<Span> fragments;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (i == 0 || indices[i] > indices[i - 1] + 1) fragments.push_back(words[indices[i]].span);
    fragments.back().end = words[indices[i]].span.end;
  }
  return fragments;
}

Entity entity_over(std::string label, const std::vector<Word>& words, int first, int last) {
  return {std::move(label), {{words[first].span.start, words[last].span.end}}};
}

}  // namespace kdlab
