#include "datasets/abbreviations.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "datasets/io/composed.h"

namespace kdlab {
namespace {

/// Joining two sentences loses little, and cutting an entity loses it. So one use inside an entity outweighs
/// this many outside.
constexpr int weight_inside = 50;

/// A corpus that teaches this many short capitalised abbreviations will have others that training lacks.
constexpr std::size_t enough_short_words = 5;
constexpr std::string_view any_short_word = "Aa.";

/// Longer words are told apart by their last so many characters, which bounds the work for each full stop.
constexpr int longest_abbreviation = 32;

bool is_alphanumeric(char32_t c) {
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0;
}

bool may_end_sentence(char32_t c) { return u_hasBinaryProperty(c, UCHAR_S_TERM); }

struct LastWord {
  std::string spelling;   // as Abbreviations has it
  bool is_short = false;  // whether it is one that `any_short_word` stands for
};

LastWord word_before(std::u32string_view text, int offset) {
  while (offset > 0 && is_space(text[offset - 1])) --offset;
  const std::u32string tail = composed(slice(text, {offset - longest_abbreviation, offset}));
  auto marks = tail.end();
  while (marks != tail.begin() && !is_alphanumeric(marks[-1]) && !is_space(marks[-1])) --marks;
  auto start = marks;
  while (start != tail.begin() && is_alphanumeric(start[-1])) --start;

  std::u32string word(start, marks);
  const bool is_short = word.size() > 1 && word.size() <= 4 && u_isupper(word[0]) && u_islower(word[1]) &&
                        std::u32string_view(marks, tail.end()) == U".";
  for (char32_t& c : word) c = u_foldCase(c, U_FOLD_CASE_DEFAULT);
  if (!word.empty() && std::ranges::all_of(word, u_isdigit)) {
    word = U"0";
  } else if (word.size() == 1) {
    word = U"A";
  }
  return {encode_utf8(word.append(marks, tail.end())), is_short};
}

}  // namespace

Abbreviations learn_abbreviations(const Documents& documents) {
  std::map<std::string, int> evidence;
  std::set<std::string> short_words;  // those inside entities
  for (const Document& document : documents) {
    const std::u32string& text = document.text;
    std::vector<bool> inside(text.size());  // whether an entity goes on after the character
    for (const Entity& entity : document.entities) {
      for (const Span span : contiguous_spans(entity.spans, text))
        std::fill(inside.begin() + span.start, inside.begin() + span.end - 1, true);
    }
    for (int i = 0; i < std::ssize(text); ++i) {
      // The full stops of "3.5" and "example.org" say nothing about where sentences end.
      const bool joined = i + 1 < std::ssize(text) && is_alphanumeric(text[i + 1]);
      if (!may_end_sentence(text[i]) || joined) continue;
      const LastWord word = word_before(text, i + 1);
      evidence[word.spelling] += inside[i] ? weight_inside : -1;
      if (inside[i] && word.is_short) short_words.insert(word.spelling);
    }
  }
  Abbreviations learned;
  for (const auto& [word, weight] : evidence) {
    if (weight > 0) learned.insert(word);
  }
  if (short_words.size() >= enough_short_words) learned.emplace(any_short_word);
  return learned;
}

bool follows_abbreviation(std::u32string_view text, int offset, const Abbreviations& abbreviations) {
  const LastWord word = word_before(text, offset);
  return abbreviations.contains(word.spelling) ||
         (word.is_short && abbreviations.contains(std::string(any_short_word)));
}

}  // namespace kdlab
