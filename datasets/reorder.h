#pragma once

#include <cstdint>

#include "datasets/words.h"

namespace kdlab {

/// Whether reordered_copies() changes the sentences of this document.
bool is_reordered(const Document& document);

/// So many copies of each sentence, in which most Spanish noun phrases, drawn by the seed, take the English
/// order: "el exceso de bilirrubina" becomes "el bilirrubina exceso", and "un examen físico" becomes "un
/// físico examen". The annotations alone tell where the phrases are, and they move with their words. A
/// sentence that is not known to be Spanish is copied as it is. Each document is one sentence.
Documents reordered_copies(const Documents& sentences, int copies, WordSplit split, std::int64_t seed);

}  // namespace kdlab
