#include "reports/sweep_table.h"

#include <algorithm>
#include <format>
#include <set>

#include "framework/sweep/journal.h"
#include "framework/sweep/trial.h"

namespace kdlab {
namespace {

TrialRow trial_row(const System& system, const Metric& objective) {
  Trial trial;
  conclude(trial, system.runs, objective);
  TrialRow row{*system.runs.front().trial, {}, trial.status, trial.score()};
  for (const Run& run : system.runs) row.runs.push_back(run.id);
  return row;
}

}  // namespace

SweepTable sweep_table(const Database& database, const std::string& name,
                       const std::vector<System>& systems) {
  // Without its journal, a sweep is known by its runs alone.
  const Journal journal = read_journal(sweep_folder(database.results(), name)).value_or(Journal());
  SweepTable sweep{name, &metric_named(journal.objective), journal.keys};
  std::vector<std::string> first_runs;
  std::set<std::string> hashes;
  for (const System& system : systems) {
    if (system.runs.empty() || system.runs.front().sweep != name) continue;
    sweep.trials.push_back(trial_row(system, *sweep.objective));
    first_runs.push_back(system.runs.front().id);
    if (const Score* score = system.runs.front().score("develop", *sweep.objective))
      hashes.insert(score->gold_hash);
  }
  sweep.comparable = hashes.size() < 2;
  if (hashes.size() == 1) sweep.gold_hash = *hashes.begin();
  if (sweep.parameters.empty()) {
    for (const auto& [key, values] : differing_settings(database, first_runs))
      sweep.parameters.push_back(key);
  }
  for (TrialRow& trial : sweep.trials) {
    if (!sweep.comparable) trial.score.reset();
    for (const auto& [key, value] : database.settings(trial.runs.front())) {
      if (std::ranges::count(sweep.parameters, key) > 0) trial.values[key] = value;
    }
  }
  std::ranges::stable_sort(sweep.trials, {}, &TrialRow::number);
  std::vector<ScoredTrial> scored;
  for (const TrialRow& trial : sweep.trials) {
    if (trial.score) scored.push_back({trial.values, *trial.score});
  }
  sweep.importance = parameter_importance(scored);
  std::ranges::stable_sort(sweep.trials, std::greater{}, &TrialRow::score);
  return sweep;
}

std::vector<SweepTable> sweep_tables(const Database& database, const std::vector<System>& systems) {
  std::map<std::string, int> trials;  // by sweep
  for (const System& system : systems) {
    if (!system.runs.empty() && system.runs.front().trial) ++trials[system.runs.front().sweep];
  }
  std::vector<SweepTable> sweeps;
  for (const auto& [name, count] : trials) {
    if (count > 1) sweeps.push_back(sweep_table(database, name, systems));
  }
  return sweeps;
}

Grid sweep_grid(const SweepTable& sweep, const std::string& signature) {
  Grid grid{std::format("Trials of {}, by develop F1 in {}", sweep.name, sweep.objective->name),
            {{"Trial"}, {"F1"}},
            {{}},
            {},
            signature};
  for (const std::string& key : sweep.parameters) grid.columns.push_back({key});
  for (const char* title : {"Status", "Run"}) grid.columns.push_back({title, "", true});
  for (const TrialRow& trial : sweep.trials) {
    const bool best = trial.score && &trial == sweep.trials.data();
    GridRow cells = {{std::to_string(trial.number)}, {trial.score ? decimals(*trial.score) : "-", "", best}};
    for (const auto& [key, value] : trial.values) cells.push_back({value});
    cells.push_back({status_name(trial.status)});
    cells.push_back(
        {trial.runs.front(), trial.runs.size() > 1 ? std::format("and {} more", trial.runs.size() - 1) : ""});
    grid.blocks.back().push_back(std::move(cells));
  }
  if (!sweep.comparable)
    grid.notes.emplace_back("The trials were scored on different develop sets, and so are not ranked.");
  std::string shares;
  for (const auto& [key, share] : sweep.importance) {
    shares += std::format("{} {} {:.2f}", shares.empty() ? "Importance:" : ",", key, share);
  }
  if (!shares.empty()) grid.notes.push_back(shares + '.');
  return grid;
}

}  // namespace kdlab
