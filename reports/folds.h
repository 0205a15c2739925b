#pragma once

#include "reports/score_table.h"

namespace kdlab {

/// For each experiment of which two or more folds have finished, a table per split whose one row is their
/// mean. Experiments with the same folds share a table. Their rows get no intervals or breakdowns.
std::vector<ScoreTable> fold_tables(const Database& database, const std::vector<System>& systems);

}  // namespace kdlab
