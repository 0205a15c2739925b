#pragma once

#include <string_view>

#include "datasets/sentence.h"

namespace kdlab {

/// One line of JSON, without its line break:
///   {"text", "entities": [{"id", "label", "spans", "text"}], "relations": [{"label", "head", "tail"}]}
/// `head` and `tail` are entity ids. Entities are numbered T1, T2... unless each has an id of its own.
std::string to_json_line(const Sentence& sentence, bool confidences = false);

/// The reverse. Throws InputError.
Sentence from_json_line(std::string_view line);

}  // namespace kdlab
