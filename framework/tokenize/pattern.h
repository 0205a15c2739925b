#pragma once

#include <unicode/umachine.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/tokenize/json.h"

namespace kdlab::subword {

/// A stretch of text that either is one match of a pattern, or lies between matches.
struct Stretch {
  std::string_view text;
  bool matched = false;
};

/// Cuts a text into stretches, which cover it in order.
using Pattern = std::function<std::vector<Stretch>(std::string_view)>;

Pattern literal_pattern(std::string literal);
Pattern regex_pattern(std::string_view expression);
/// Matches each character of a class on its own.
Pattern character_pattern(bool (*in_class)(UChar32));

/// A pattern as tokenizer.json writes it: {"String": ...} or {"Regex": ...}.
Pattern read_pattern(const json::value& description);

std::string replace_all(std::string_view text, const Pattern& pattern, std::string_view replacement);

}  // namespace kdlab::subword
