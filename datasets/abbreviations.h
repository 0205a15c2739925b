#pragma once

// The abbreviations that a corpus teaches: "Avda. Gaspar Aguilar" is one entity, so "Avda." ends no sentence.

#include "datasets/document.h"

namespace kdlab {

/// Words with their punctuation, in lower case. Three patterns stand for many words each: "A." for any lone
/// letter, "0." for any number, and "Aa." for any capitalised word of up to four letters.
using Abbreviations = std::set<std::string>;

/// Those that stand inside the documents' entities often enough, against how often they stand outside.
Abbreviations learn_abbreviations(const Documents& documents);

/// Whether one of them comes just before this offset, white space aside.
bool follows_abbreviation(std::u32string_view text, int offset, const Abbreviations& abbreviations);

}  // namespace kdlab
