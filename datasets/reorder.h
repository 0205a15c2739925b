#pragma once

#include <cstdint>

#include "datasets/words.h"

namespace kdlab {

/// So many copies of each sentence, in which most Spanish noun phrases, drawn by the seed, take the English
/// order: "el exceso de bilirrubina" becomes "el bilirrubina exceso", and "un examen físico" becomes "un
/// físico examen". The annotations alone tell where the phrases are, and they move with their words. A
/// sentence that is known to be in another language is copied as it is.
Sentences reordered_copies(const Sentences& sentences, int copies, WordSplit split, std::int64_t seed);

}  // namespace kdlab
