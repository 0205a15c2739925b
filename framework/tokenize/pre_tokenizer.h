#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// Where a text stands, which decides whether the mark of a space is put before it.
enum class Position {
  first,     // at the start of a word that follows a space
  attached,  // at the start of one that does not, such as a comma
  later      // within a word
};

/// The second step of a tokenizer, which cuts normalised text into parts that no piece may cross. No part is
/// empty.
using PreTokenizer = std::function<std::vector<std::string>(std::string_view text, Position position)>;

/// From the "pre_tokenizer" of tokenizer.json. A null one leaves the text whole.
PreTokenizer make_pre_tokenizer(const json::value& description);

}  // namespace kdlab::subword
