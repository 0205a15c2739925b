#pragma once

// How results are laid out as grids, for all formats that people read.

#include "reports/grid.h"
#include "reports/score_table.h"

namespace kdlab {

/// Such as "paper, official testing".
std::string row_name(const ScoreTable& table, const ScoreRow& row);

/// The mean, with any deviation as its aside.
Cell estimate_cell(const Estimate& estimate);

/// For the rows that the limits in report.h leave without intervals or breakdowns.
std::string left_out_note(int rows);

/// "[0.201, 0.263]"
std::string interval_text(const Interval& interval);

/// The protocol's metrics by precision, recall and F1.
Grid score_grid(const ScoreTable& table, Protocol protocol, const Resampling& resampling);

/// F1 with its interval.
Grid interval_grid(const ScoreTable& table, Protocol protocol, const Resampling& resampling);

/// Empty unless the row has breakdowns. `subject` ends each title.
std::vector<Grid> breakdown_grids(const ScoreTable& table, const ScoreRow& row, const std::string& subject,
                                  const Resampling& resampling);

}  // namespace kdlab
