#pragma once

// A window is a run of whole sentences that a model reads at once.

#include <functional>

#include "datasets/document.h"

namespace kdlab {

/// More white space than this ends a window, so that a stream need not hold it.
inline constexpr int widest_window_gap = 10'000;

/// Tiles the document from its start. Each window takes as many sentences as fit in so many words, and at
/// least one, so 0 gives the sentences.
std::vector<Sentence> sentence_windows(const Document& document, int words);

/// Each window as a document of its own, with its sentences. Otherwise as split_sentences().
Documents split_windows(Documents documents, int words);

/// As annotate_sentences(), for a model that reads windows.
void annotate_windows(Documents& documents, int words,
                      const std::function<void(Documents& windows)>& annotate);

/// How many relations join entities of different windows.
int count_beyond_window(const Documents& documents, int words);

}  // namespace kdlab
