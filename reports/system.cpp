#include "reports/system.h"

#include <algorithm>
#include <format>
#include <memory>
#include <set>

#include "framework/config/keys.h"

namespace kdlab {
namespace {

/// Another process may score a run anew, or delete it, between the reading of its totals and of the rest.
Answer stored_answer(const Database& database, const std::string& run, const Score& score) {
  const auto require = [run](bool unchanged) {
    if (!unchanged) throw std::runtime_error("run " + run + " changed while it was being read; try again");
  };
  const auto counts = [=, &database] {
    CountRows stored = database.counts(run, score.split, *score.metric);
    require(total_of(stored) == score.counts);
    return stored;
  };
  const auto predictions = [=, &database] {
    Predictions stored = database.predictions(run, score.split, score.metric->task);
    require(!stored.set.gold.empty() || score.counts == Counts{});
    return stored;
  };
  return {run, score, counts, predictions};
}

/// Adds to each name the settings that set it apart if they are few and do, and else its group.
void tell_apart(const Database& database, const std::vector<System*>& namesakes) {
  std::vector<std::string> ids;
  ids.reserve(namesakes.size());
  for (const System* system : namesakes) ids.push_back(system->runs.front().id);
  const auto settings = differing_settings(database, ids);
  std::vector<std::string> marks(namesakes.size());
  for (const auto& [key, values] : settings) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      marks[i] += std::format("{}{}={}", marks[i].empty() ? "" : ", ", key, values[i]);
    }
  }
  const bool by_settings =
      settings.size() <= 2 && std::set(marks.begin(), marks.end()).size() == marks.size();
  for (std::size_t i = 0; i < marks.size(); ++i) {
    namesakes[i]->name += std::format(" ({})", by_settings ? marks[i] : namesakes[i]->runs.front().group);
  }
}

}  // namespace

std::vector<System> systems_of(const Database& database, const std::vector<Run>& runs) {
  std::vector<System> systems;
  std::map<std::string, std::size_t> positions;
  std::set<std::string> seen;
  for (const Run& run : runs) {
    if (!seen.insert(run.id).second) continue;
    const auto [position, is_new] = positions.try_emplace(run.group, systems.size());
    if (is_new) systems.push_back({run.trial ? std::format("{} trial {}", run.sweep, *run.trial) : run.name});
    systems[position->second].runs.push_back(run);
  }
  std::map<std::string, std::vector<System*>> by_name;
  for (System& system : systems) {
    by_name[system.name].push_back(&system);
    std::ranges::sort(system.runs, {}, &Run::seed);
    for (const Run& run : system.runs) {
      for (const Score& score : run.scores) {
        system.official_layout = run.official_layout;
        if (run.is_held_out(score))
          system.splits[score.split][score.metric].push_back(stored_answer(database, run.id, score));
      }
    }
  }
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() > 1) tell_apart(database, namesakes);
  }
  return systems;
}

bool tells_experiments_apart(std::string_view key) {
  return key != "name" && key != "seed" && key != "compute.threads" && key != "compute.checkpoint_seconds";
}

std::map<std::string, std::vector<std::string>> differing_settings(const Database& database,
                                                                   const std::vector<std::string>& run_ids) {
  std::map<std::string, std::vector<std::string>> values;
  for (std::size_t i = 0; i < run_ids.size(); ++i) {
    for (Setting& setting : database.settings(run_ids[i])) {
      values.try_emplace(setting.key, run_ids.size()).first->second[i] = std::move(setting.value);
    }
  }
  // Between a joint model and two labellers every key of theirs differs, and one line says as much.
  if (values.contains("joint.window") && values.contains("entities.labeller")) {
    std::vector<std::string> models = values["entities.labeller"];
    for (std::size_t i = 0; i < models.size(); ++i)
      models[i] = models[i].empty() ? "joint" : models[i] + " and " + values["relations.labeller"][i];
    std::erase_if(
        values, [](const auto& entry) { return is_joint_key(entry.first) || is_labeller_key(entry.first); });
    values["models"] = std::move(models);
  }
  std::erase_if(values, [](const auto& entry) {
    const auto& [key, all] = entry;
    return !tells_experiments_apart(key) || std::ranges::count(all, all.front()) == std::ssize(all);
  });
  return values;
}

void add_answers(System& system, const std::string& run, Predictions predictions) {
  system.official_layout = predictions.set.official_layout;
  const auto shared = std::make_shared<Predictions>(std::move(predictions));
  for (CountedScore& counted : score_predictions(*shared)) {
    system.splits[counted.score.split][counted.score.metric].push_back(
        {run, counted.score, [rows = std::move(counted.rows)] { return rows; },
         [shared] { return *shared; }});
  }
}

std::string trained_on_develop_note(const std::vector<System>& systems) {
  std::string names;
  for (const System& system : systems) {
    if (std::ranges::any_of(system.runs,
                            [](const Run& run) { return run.trained_on_develop && !run.scores.empty(); }))
      names += (names.empty() ? "" : ", ") + system.name;
  }
  return names.empty()
             ? ""
             : std::format("Develop scores are left out for what was trained on develop: {}.", names);
}

SeedTallies tallies_of(const std::vector<Answer>& seeds, const std::vector<int>& units) {
  SeedTallies tallies;
  for (const Answer& answer : seeds) tallies.push_back(unit_tallies(answer.counts(), units));
  return tallies;
}

std::string units_name(const Documents& gold) {
  const std::vector<int> units = resampling_units(gold);
  const int count = units.empty() ? 0 : units.back() + 1;
  return count == std::ssize(units) ? "sentences" : std::format("{} documents", count);
}

}  // namespace kdlab
