#pragma once

#include <string_view>

#include "datasets/document.h"

namespace kdlab {

/// `compounds` is as `punctuation`, but leaves "SARS-CoV-2", "3.5%" and "10:30" whole.
enum class WordSplit { punctuation, whitespace, compounds };

struct Word {
  std::string text;  // composed, however the document spells its accents
  Span span;
};

/// The one word splitter, for training and prediction alike.
std::vector<Word> split_words(std::u32string_view text, WordSplit split = WordSplit::punctuation);

/// The document's tokens if its file gave any, else its words. The entities that a model finds consist of
/// these, and they are the rows of a CoNLL file.
std::vector<Word> tokens_of(const Document& document, WordSplit split = WordSplit::punctuation);

/// Those, each split into words. An encoder is so shown the same words whether or not a file gave tokens.
std::vector<Word> words_in(const Document& document, WordSplit split);

/// The indices, ascending, of the words that overlap any of the entity's fragments.
std::vector<int> words_of(const Entity& entity, const std::vector<Word>& words);

/// A fragment for each run of neighbours among these ascending indices.
std::vector<Span> fragments_of(const std::vector<int>& indices, const std::vector<Word>& words);

/// An entity over the words first to last, inclusive, as one span.
Entity entity_over(std::string label, const std::vector<Word>& words, int first, int last);

}  // namespace kdlab
