#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// The second step of a tokenizer, which cuts normalised text into parts that no piece may cross. No part is
/// empty. `first` says that the text is at the start of its word.
using PreTokenizer = std::function<std::vector<std::string>(std::string_view text, bool first)>;

/// From the "pre_tokenizer" of tokenizer.json. A null one leaves the text whole.
PreTokenizer make_pre_tokenizer(const json::value& description);

}  // namespace kdlab::subword
