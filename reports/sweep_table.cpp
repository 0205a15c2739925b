#include "reports/sweep_table.h"

#include <algorithm>
#include <format>

#include "framework/sweep/journal.h"

namespace kdlab {
namespace {

TrialRow trial_row(const System& system, SweepTable& sweep) {
  TrialRow trial{*system.runs.front().trial};
  double sum = 0;
  bool scored = true;
  for (const Run& run : system.runs) {
    trial.runs.push_back(run.id);
    if (run.status != Status::finished) trial.status = run.status;
    const Score* score = run.score("develop", sweep.objective);
    scored = scored && score != nullptr;
    if (score == nullptr) continue;
    sum += score->counts.f1();
    sweep.gold_hashes.try_emplace(sweep.objective, score->gold_hash);
  }
  if (scored) trial.score = sum / static_cast<double>(system.runs.size());
  return trial;
}

SweepTable sweep_table(const Database& database, const std::string& name,
                       const std::vector<const System*>& systems) {
  SweepTable sweep{name, sweep_objective(database.results(), name)};
  std::vector<std::string> first_runs;
  for (const System* system : systems) {
    sweep.trials.push_back(trial_row(*system, sweep));
    first_runs.push_back(system->runs.front().id);
  }
  for (const auto& [key, values] : differing_settings(database, first_runs)) {
    sweep.parameters.push_back(key);
    for (std::size_t i = 0; i < values.size(); ++i) sweep.trials[i].values[key] = values[i];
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

}  // namespace

std::vector<SweepTable> sweep_tables(const Database& database, const std::vector<System>& systems) {
  std::map<std::string, std::vector<const System*>> by_sweep;
  for (const System& system : systems) {
    if (!system.runs.empty() && system.runs.front().trial)
      by_sweep[system.runs.front().sweep].push_back(&system);
  }
  std::vector<SweepTable> sweeps;
  for (const auto& [name, trials] : by_sweep) {
    if (trials.size() > 1) sweeps.push_back(sweep_table(database, name, trials));
  }
  return sweeps;
}

Grid sweep_grid(const SweepTable& sweep, const std::string& signature) {
  Grid grid{std::format("Trials of {}, by develop F1 in scenario {}", sweep.name, sweep.objective),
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
  std::string shares;
  for (const auto& [key, share] : sweep.importance) {
    shares += std::format("{} {} {:.2f}", shares.empty() ? "Importance:" : ",", key, share);
  }
  if (!shares.empty()) grid.notes.push_back(shares + '.');
  return grid;
}

}  // namespace kdlab
