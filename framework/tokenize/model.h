#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"
#include "framework/tokenize/vocabulary.h"

namespace kdlab::subword {

/// The last step of a tokenizer, which cuts one part of a word into pieces and appends their ids.
using Model = std::function<void(std::string_view part, std::vector<int>& ids)>;

// Each takes the "model" of tokenizer.json and its vocabulary.
Model make_word_piece(const json::value& description, Vocabulary vocabulary);
Model make_bpe(const json::value& description, Vocabulary vocabulary);
Model make_unigram(const json::value& description, Vocabulary vocabulary);

}  // namespace kdlab::subword
