#pragma once

#include <functional>

#include "datasets/segment.h"

namespace kdlab {

/// Gives the next bytes of a text, as many as suit it, and nothing at the end.
using ReadBlock = std::function<std::string()>;

/// Cuts a text of any length into sentences while holding only a block of it, and hands them over in batches.
/// They are the same wherever the blocks end. Offsets count the text as it is. Throws InputError.
void stream_sentences(const ReadBlock& read, std::string_view file, SentenceSplit split,
                      const std::function<void(std::vector<PlacedSentence>)>& take);

}  // namespace kdlab
