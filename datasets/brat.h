#pragma once

#include <filesystem>

#include "datasets/sentence.h"

namespace kdlab {

/// The sentences of NAME.txt with the annotations of NAME.ann. Throws InputError on any fault in them.
Sentences read_brat(const std::filesystem::path& text_file, SentenceSplit split = SentenceSplit::lines);

/// The same by the challenge's rules: offsets decide, and relations that lead nowhere are dropped.
/// An entity's spans may then reach outside its sentence.
Sentences read_brat_leniently(const std::filesystem::path& text_file);

/// Writes NAME.txt, a sentence per line, and NAME.ann.
void write_brat(const std::filesystem::path& text_file, const Sentences& sentences);

}  // namespace kdlab
