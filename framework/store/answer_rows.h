#pragma once

// A run's predictions and scores as rows of the database.

#include "framework/store/statement.h"
#include "metrics/score.h"

namespace kdlab {

void insert_predictions(SQLite::Database& sql, const std::string& run, const Predictions& predictions);

void insert_scores(SQLite::Database& sql, const std::string& run, const std::vector<CountedScore>& scores);

/// Without documents if the run has no such answer.
Predictions select_predictions(SQLite::Database& sql, const std::string& run, const std::string& split,
                               Task task);

/// Scores the predictions of a database that has just come from version 1, and so has no counts by metric.
void score_stored_predictions(SQLite::Database& sql);

}  // namespace kdlab
