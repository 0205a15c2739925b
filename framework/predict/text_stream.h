#pragma once

#include <functional>

#include "datasets/formats/jsonl.h"
#include "datasets/sentences.h"

namespace kdlab {

/// Gives the next bytes of a text, as many as suit it, and nothing at the end.
using ReadBlock = std::function<std::string()>;

/// Cuts a text of any length into sentences while holding only a block of it, and hands it over in parts,
/// each with how much came before it. The sentences are the same wherever the blocks end, and no window
/// is divided, unless `is_awaited` says that the writer wants an answer before it goes on. Offsets count the
/// text as it is. Throws InputError.
void stream_sentences(const ReadBlock& read, const std::string& file, const SentenceRules& rules,
                      const std::function<void(Document part, TextPosition before)>& take,
                      const std::function<bool()>& is_awaited = {});

}  // namespace kdlab
