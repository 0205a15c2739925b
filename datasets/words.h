#pragma once

#include <string_view>

#include "datasets/sentence.h"

namespace kdlab {

/// `compounds` is as `punctuation`, but leaves "SARS-CoV-2", "3.5%" and "10:30" whole.
enum class WordSplit { punctuation, whitespace, compounds };

struct Word {
  std::string text;
  Span span;
};

/// The one word splitter, for training and prediction alike.
std::vector<Word> split_words(std::string_view text, WordSplit split = WordSplit::punctuation);

/// The indices, ascending, of the words that overlap any of the entity's fragments.
std::vector<int> words_of(const Entity& entity, const std::vector<Word>& words);

/// An entity over the words first to last, inclusive, in the corpus's style: a fragment ends at white space.
Entity entity_over(std::string label, const std::vector<Word>& words, int first, int last);

}  // namespace kdlab
