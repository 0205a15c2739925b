#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// The first step of a tokenizer, which rewrites text: lower case, Unicode's normal forms and the like.
using Normalizer = std::function<std::string(std::string_view)>;

/// From the "normalizer" of tokenizer.json. A null one changes nothing.
Normalizer make_normalizer(const json::value& description);

}  // namespace kdlab::subword
