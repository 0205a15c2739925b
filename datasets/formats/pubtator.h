#pragma once

// PubTator: for each article the lines "ID|t|title" and "ID|a|abstract", and then a line for each mention:
// ID, start, end, text, label and concept, between tabs. Offsets run through the title and the abstract.

#include "datasets/document.h"
#include "datasets/io/problems.h"

namespace kdlab {

bool looks_like_pubtator(std::string_view start);

/// A line break joins title and abstract. Relations join concepts, not mentions, so they are only counted.
Documents parse_pubtator(std::string_view text, std::string_view file, Problems& problems);

}  // namespace kdlab
