#pragma once

// From a whole text and its annotations to sentences.

#include <cstdint>

#include "datasets/formats/standoff.h"

namespace kdlab {

/// A whole file, with offsets from its start. An entity without spans is ignored.
struct AnnotatedText {
  std::u32string text;
  std::vector<Entity> entities;
  std::vector<Relation> relations;
};

/// A sentence, and where in its file it starts.
struct PlacedSentence {
  Sentence sentence;
  std::int64_t offset = 0;  // code points
  std::size_t line = 1;
  int length = 0;
  int end = 0;  // where the text was cut after it
};

/// Where the sentences end, ascending; the last ends with the text. In running text a single line break
/// is a space, and a blank line always ends a sentence.
std::vector<int> sentence_ends(std::u32string_view text, SentenceSplit split);

/// Cuts a text at `ends`, leaving out blank sentences and the white space around the others. Read strictly,
/// no cut falls inside an entity, and relations between sentences are kept as `crossing`. Sentences
/// past the limits are reported; `text` starts in `first_line` of `file`.
std::vector<PlacedSentence> cut_sentences(AnnotatedText text, std::vector<int> ends, Reading reading,
                                          std::string_view file, Problems& problems,
                                          std::size_t first_line = 1);

/// The two steps of that, for a reader that looks at the sentences before it reads their annotations.
std::vector<PlacedSentence> place_sentences(std::u32string_view text, const std::vector<int>& ends,
                                            std::size_t first_line = 1);
void annotate_placed(std::vector<PlacedSentence>& placed, AnnotatedText text, Reading reading,
                     std::string_view file, Problems& problems);

/// Why a sentence of so many code points and entities is refused; empty if it is not.
std::string past_limits(std::size_t length, std::size_t entities);

}  // namespace kdlab
