#pragma once

// CoNLL-2005 F1 over sequences of tags.

#include "metrics/counts.h"

namespace kdlab {

/// Counts, by label, the labelled spans of two tag sequences of one length. A span is right only with all its
/// pieces.
std::map<std::string, Tally> match_tags(const std::vector<std::string>& gold,
                                        const std::vector<std::string>& predicted);

}  // namespace kdlab
