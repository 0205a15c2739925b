#pragma once

#include "framework/tokenize/tokenizer.h"

namespace kdlab {

/// XLM-R's tokenizer, from its sentencepiece.bpe.model.
std::unique_ptr<Tokenizer> load_sentence_piece(const std::filesystem::path& model);

}  // namespace kdlab
