#pragma once

#include "datasets/segment.h"

namespace kdlab {

/// One line of JSON, without its line break:
///   {"text", "entities": [{"id", "label", "spans", "text"}], "relations": [{"label", "head", "tail"}]}
/// `head` and `tail` are entity ids. Entities are numbered T1, T2... unless each has an id of its own.
std::string to_json_line(const Sentence& sentence, bool confidences = false);

/// The same with confidences, and with the "file", "line" and "offset" at which the sentence starts.
std::string to_json_line(const PlacedSentence& placed, std::string_view file);

/// The reverse. Only "text" is required, and white space around it is dropped. Throws InputError.
Sentence from_json_line(std::string_view line);

/// A sentence for each line that is not blank.
Sentences parse_jsonl(std::string_view text, std::string_view file, Problems& problems);

}  // namespace kdlab
