#pragma once

// The abbreviations that a corpus teaches: "Avda. Gaspar Aguilar" is one entity, so "Avda." ends no sentence.

#include "datasets/document.h"

namespace kdlab {

/// The word and the punctuation that come before this offset, white space aside, in a spelling that its like
/// share: in lower case, with "A" for any lone letter and "0" for any number.
std::string abbreviation_before(std::u32string_view text, int offset);

/// Those that stand inside the documents' entities often enough, against how often they stand outside.
std::set<std::string> learn_abbreviations(const Documents& documents);

}  // namespace kdlab
