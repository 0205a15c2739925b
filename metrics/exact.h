#pragma once

// The matching of the standard metrics. Equal items count once.

#include "metrics/matches.h"

namespace kdlab {

/// An entity is correct if it has the label of a gold one and covers the same characters, white space aside.
/// A relation is correct if a gold one has its label, its direction and two such entities.
Matches match_exactly(const Document& gold, const Document& predicted, const Labels& symmetric);

/// The same, whatever the entities' labels.
Matches match_boundaries(const Document& gold, const Document& predicted, const Labels& symmetric);

}  // namespace kdlab
