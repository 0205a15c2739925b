#pragma once

#include "framework/tokenize/tokenizer.h"

namespace kdlab {

/// What BERT does to a word before looking it up.
struct WordPieceSettings {
  bool lower_case = true;
  bool strip_accents = true;
  bool split_ideographs = true;
};

/// BERT's tokenizer, from its vocab.txt.
std::unique_ptr<Tokenizer> load_word_piece(const std::filesystem::path& vocabulary,
                                           WordPieceSettings settings);

}  // namespace kdlab
