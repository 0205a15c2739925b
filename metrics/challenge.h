#pragma once

#include "metrics/matches.h"

namespace kdlab {

/// Matches by the rules of the eHealth-KD 2021 scorer: entities sentence by sentence and with partial
/// matches, and relations also through the gold's same-as. No other label is symmetric here. An entity that
/// a model found counts as its submission file has it.
Matches match_by_challenge(const Document& gold, const Document& predicted, const Labels& symmetric = {});

}  // namespace kdlab
