#include "datasets/words.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "datasets/io/text.h"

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

/// Whether the character at `place`, which follows part of a word, is a hyphen within it or a number's sign.
bool joins_compound(std::u32string_view text, std::size_t place) {
  const auto is_one_of = [&](std::u32string_view marks) { return marks.find(text[place]) != marks.npos; };
  const char32_t next = place + 1 < text.size() ? text[place + 1] : U' ';
  if (is_one_of(U"-\u2010\u2011")) return forms_words(next);
  return u_isdigit(text[place - 1]) && (is_one_of(U"%") || (is_one_of(U".,:") && u_isdigit(next)));
}

}  // namespace

std::vector<Word> split_words(std::string_view text, WordSplit split) {
  const std::u32string characters = decode_utf8(text);
  const int size = static_cast<int>(characters.size());
  std::vector<Word> words;
  for (int start = 0, end = 1; start < size; start = end++) {
    if (is_space(characters[start])) continue;
    const bool open = forms_words(characters[start]);
    const auto continues = [&](char32_t c) {
      if (is_space(c)) return false;
      if (split == WordSplit::whitespace || extends_character(c)) return true;
      return open && (forms_words(c) || (split == WordSplit::compounds && joins_compound(characters, end)));
    };
    while (end < size && continues(characters[end])) ++end;
    words.push_back({encode_utf8(slice(characters, {start, end})), {start, end}});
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

Entity entity_over(std::string label, const std::vector<Word>& words, int first, int last) {
  Entity entity{.label = std::move(label), .spans = {words[first].span}};
  for (int i = first + 1; i <= last; ++i) {
    if (entity.spans.back().end != words[i].span.start) entity.spans.push_back(words[i].span);
    entity.spans.back().end = words[i].span.end;
  }
  return entity;
}

}  // namespace kdlab
