#pragma once

// A token per line with its tags in columns, and a blank line after each sentence.

#include "datasets/formats/read_options.h"
#include "datasets/io/problems.h"
#include "datasets/words.h"

namespace kdlab {

/// Whether a file that starts so has a column of tags.
bool looks_like_conll(std::string_view start);

/// The file's documents: what -DOCSTART- lines separate, or else each sentence. A sentence's text is its
/// tokens joined by spaces. A long document without blank lines is left to be cut. Throws InputError if the
/// file as a whole is in another form.
Documents parse_conll(std::string_view text, std::string_view file, Problems& problems,
                      const ReadOptions& options = {});

struct TagPair {
  std::vector<std::string> gold;
  std::vector<std::string> predicted;
};

/// The sentences of a file as conlleval takes it: its last two columns are the gold and the predicted tag.
std::vector<TagPair> parse_conll_predictions(std::string_view text, std::string_view file,
                                             Problems& problems);

/// Tokens and IOB2 tags, with -DOCSTART- lines if they are needed to tell the documents apart.
std::string to_conll(const Documents& documents, Problems& losses);

}  // namespace kdlab
