#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// How a tokenizer class numbers the pieces of a SentencePiece file.
struct PieceLayout {
  std::vector<std::string_view> leading;  // special pieces that take the first ids
  int replaced = 0;                       // how many of the file's first pieces they stand in for
};

/// A SentencePiece file as the "model", "normalizer" and "added_tokens" of tokenizer.json.
json::value read_sentence_piece(const std::filesystem::path& file, const PieceLayout& layout);

}  // namespace kdlab::subword
