#pragma once

#include "reports/score_table.h"
#include "reports/sweep_table.h"

namespace kdlab {

struct ReportRequest {
  std::vector<std::string> subjects;  // as find_subjects() takes them; none for every run
  std::string corpus;                 // the same
  Resampling resampling;
  bool breakdowns = false;
  bool all = false;  // lifts the two limits below
};

/// Every run's scores are reported, but what needs its sentences read is done for so many runs on each split.
inline constexpr std::size_t most_runs_with_intervals = 60;
inline constexpr std::size_t most_runs_with_breakdowns = 12;

struct Report {
  Resampling resampling;
  std::vector<System> systems;
  std::vector<ScoreTable> tables;
  std::vector<SweepTable> sweeps;
  std::vector<Run> unfinished;
  std::string note;  // on scores that are left out

  std::string signature(const ScoreTable& table, Protocol protocol) const;
  std::string signature(const SweepTable& sweep) const;
};

/// Throws InputError if there is nothing to report. The database must outlive the result.
Report make_report(const Database& database, const ReportRequest& request);

/// Each table's scores and intervals, then the runs that have no scores.
std::vector<Grid> score_grids(const Report& report);

/// Those, the sweeps and any breakdowns: all that the text, Markdown and LaTeX formats show.
std::vector<Grid> all_grids(const Report& report);

/// A record per system, split and metric, and per part of any breakdown.
std::string to_csv(const Report& report);

std::string to_json(const Report& report);

/// The self-contained HTML page.
std::string to_page(const Database& database, const Report& report);

}  // namespace kdlab
