#pragma once

// A token per line with its tags in the last columns, and a blank line after each sentence.

#include "datasets/io/problems.h"
#include "datasets/words.h"

namespace kdlab {

/// The file's documents: what -DOCSTART- lines separate, or else each sentence. A sentence's text is its
/// tokens joined by spaces. Columns between the token and the tag are ignored.
Documents parse_conll(std::string_view text, std::string_view file, Problems& problems);

struct TagPair {
  std::vector<std::string> gold;
  std::vector<std::string> predicted;
};

/// The sentences of a file as conlleval takes it: its last two columns are the gold and the predicted tag.
std::vector<TagPair> parse_conll_predictions(std::string_view text, std::string_view file,
                                             Problems& problems);

/// Tokens and IOB2 tags. Adds the entities that the tags cannot hold exactly to `left_out`.
std::string to_conll(const Document& document, int& left_out);

}  // namespace kdlab
