#include "reports/system.h"

#include <algorithm>
#include <format>
#include <set>

namespace kdlab {
namespace {

/// Another process may score a run anew, or delete it, between the reading of its totals and of the rest.
Answer stored_answer(const Database& database, const std::string& run, const Score& score) {
  const auto require = [run](bool unchanged) {
    if (!unchanged) throw std::runtime_error("run " + run + " changed while it was being read; try again");
  };
  const auto counts = [=, &database] {
    ScenarioScore stored = database.counts(run, score.split, score.scenario);
    require(stored.total() == score.counts);
    return std::move(stored.rows);
  };
  const auto sentences = [=, &database] {
    ScoredSentences stored = database.sentences(run, score.split, score.scenario);
    require(!stored.gold.empty() || score.counts == Counts{});
    return stored;
  };
  return {run, score, counts, sentences};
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
  std::map<std::string, std::size_t> places;
  std::set<std::string> seen;
  for (const Run& run : runs) {
    if (!seen.insert(run.id).second) continue;
    const auto [place, is_new] = places.try_emplace(run.group, systems.size());
    if (is_new) systems.push_back({run.trial ? std::format("{} trial {}", run.sweep, *run.trial) : run.name});
    systems[place->second].runs.push_back(run);
  }
  std::map<std::string, std::vector<System*>> by_name;
  for (System& system : systems) {
    by_name[system.name].push_back(&system);
    std::ranges::sort(system.runs, {}, &Run::seed);
    for (const Run& run : system.runs) {
      for (const Score& score : run.scores) {
        system.splits[score.split][score.scenario].push_back(stored_answer(database, run.id, score));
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
  std::erase_if(values, [](const auto& entry) {
    const auto& [key, all] = entry;
    return !tells_experiments_apart(key) || std::ranges::count(all, all.front()) == std::ssize(all);
  });
  return values;
}

Tally tally_of(const Counts& counts) {
  const double paired = counts.correct + counts.partial + counts.incorrect;
  return {counts.correct + counts.partial / 2.0, paired + counts.spurious, paired + counts.missing};
}

SeedTallies tallies_of(const std::vector<Answer>& seeds, std::size_t sentences) {
  SeedTallies tallies;
  for (const Answer& answer : seeds) {
    auto& by_sentence = tallies.emplace_back(sentences);
    for (const LabelCounts& row : answer.counts()) by_sentence.at(row.sentence) += tally_of(row.counts);
  }
  return tallies;
}

}  // namespace kdlab
