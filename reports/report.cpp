#include "reports/report.h"

#include <algorithm>
#include <format>
#include <limits>

#include "datasets/io/input_error.h"
#include "reports/folds.h"
#include "reports/layout.h"
#include "reports/subjects.h"

namespace kdlab {
namespace {

/// Each sweep's best trials go first among its own, since only the leading rows get intervals and breakdowns.
void rank_trials(std::vector<System>& systems, const std::vector<SweepTable>& sweeps) {
  std::map<std::string, std::size_t> ranks;
  for (const SweepTable& sweep : sweeps) {
    for (std::size_t i = 0; i < sweep.trials.size(); ++i) ranks[sweep.trials[i].runs.front()] = i + 1;
  }
  std::ranges::stable_sort(systems, {}, [&](const System& system) {
    const auto rank = system.runs.empty() ? ranks.end() : ranks.find(system.runs.front().id);
    return rank == ranks.end() ? 0 : rank->second;
  });
}

Grid unfinished_grid(const std::vector<Run>& runs) {
  Grid grid{"Runs without scores", {}, {{}}};
  for (const char* title : {"Name", "Seed", "Status", "Run"}) grid.columns.push_back({title, "", true});
  for (const Run& run : runs) {
    grid.blocks.back().push_back(
        {{run.name}, {std::to_string(run.seed)}, {status_name(run.status)}, {run.id}});
  }
  return grid;
}

}  // namespace

std::string Report::signature(const ScoreTable& table, Protocol protocol) const {
  return signature_of(protocol, table.split, table.gold_hashes, resampling);
}

std::string Report::signature(const SweepTable& sweep) const {
  return signature_of(sweep.objective->protocol, "develop", {{sweep.objective, sweep.gold_hash}}, resampling);
}

Report make_report(const Database& database, const ReportRequest& request) {
  std::vector<Run> runs;
  std::vector<System> submitted;
  for (Subjects& subjects : find_subjects(database, request.subjects, request.corpus)) {
    std::ranges::move(subjects.runs, std::back_inserter(runs));
    std::ranges::move(subjects.submitted, std::back_inserter(submitted));
  }
  if (request.subjects.empty()) {
    runs = database.runs();
    std::ranges::reverse(runs);
    if (runs.empty()) {
      throw InputError(
          std::format("{} holds no runs; `kdlab run` makes one, and --results names another folder",
                      database.results().string()));
    }
  }
  Report report{request.resampling, systems_of(database, runs)};
  std::ranges::move(submitted, std::back_inserter(report.systems));
  report.sweeps = sweep_tables(database, report.systems);
  rank_trials(report.systems, report.sweeps);
  for (const System& system : report.systems) {
    // A sweep's list of trials already says which of them did not finish.
    const auto listed = [&](const Run& run) {
      return std::ranges::count(report.sweeps, run.sweep, &SweepTable::name) > 0;
    };
    std::ranges::copy_if(system.runs, std::back_inserter(report.unfinished),
                         [&](const Run& run) { return run.scores.empty() && !listed(run); });
  }
  report.tables = score_tables(report.systems);
  report.note = trained_on_develop_note(report.systems);
  constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  add_intervals(report.tables, request.resampling, request.all ? unlimited : most_runs_with_intervals);
  if (request.breakdowns) add_breakdowns(report.tables, request.all ? unlimited : most_runs_with_breakdowns);
  const std::vector<ScoreTable> over_folds = fold_tables(database, report.systems);
  report.tables.insert(report.tables.begin(), over_folds.begin(), over_folds.end());
  return report;
}

std::vector<Grid> score_grids(const Report& report) {
  std::vector<Grid> grids;
  for (const ScoreTable& table : report.tables) {
    for (const Protocol protocol : protocols_from(table.leading)) {
      grids.push_back(score_grid(table, protocol, report.resampling));
      if (!table.over_folds && std::ranges::count(detailed_protocols(table), protocol) > 0)
        grids.push_back(interval_grid(table, protocol, report.resampling));
    }
  }
  add_note(grids, report.note);
  if (!report.unfinished.empty()) grids.push_back(unfinished_grid(report.unfinished));
  return grids;
}

std::vector<Grid> all_grids(const Report& report) {
  std::vector<Grid> grids = score_grids(report);
  for (const SweepTable& sweep : report.sweeps) grids.push_back(sweep_grid(sweep, report.signature(sweep)));
  for (const ScoreTable& table : report.tables) {
    for (const ScoreRow& row : table.rows) {
      std::ranges::move(breakdown_grids(table, row, ": " + row_name(table, row), report.resampling),
                        std::back_inserter(grids));
    }
  }
  return grids;
}

}  // namespace kdlab
