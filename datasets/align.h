#pragma once

#include "datasets/document.h"

namespace kdlab {

/// Moves another system's annotations onto the gold documents, and returns one document per gold one.
///
/// The two must have the same text, white space aside. They may differ in format, in how the text is divided
/// into documents, sentences and tokens, and in the order of whole documents. An annotation that joins two
/// gold documents is kept in a form that matches nothing. Throws InputError, with the file and line on both
/// sides, where the texts first differ.
Documents align_with_gold(const Documents& predicted, const Documents& gold);

}  // namespace kdlab
