#include "reports/folds.h"

#include <algorithm>
#include <format>
#include <set>

#include "datasets/io/files.h"

namespace kdlab {
namespace {

/// By all settings but name, seed and fold, then by fold.
using FoldedSystems = std::map<std::string, std::multimap<std::string, const System*>>;

/// One fold's develop is the next one's testing, unless the corpus changed between them.
bool follows(const System& next, const System& fold) {
  const Metric& entities = metric_named("entities");
  const Score* testing = next.runs.front().score("testing", entities);
  const Score* develop = fold.runs.front().score("develop", entities);
  return testing == nullptr || develop == nullptr || testing->gold_hash == develop->gold_hash;
}

FoldedSystems by_experiment_and_fold(const Database& database, const std::vector<System>& systems) {
  FoldedSystems experiments;
  for (const System& system : systems) {
    if (system.runs.empty() || system.splits.empty() || system.runs.front().trial) continue;
    std::string others = system.runs.front().encoder_commit;
    std::string fold;
    for (const auto& [key, value] : database.settings(system.runs.front().id)) {
      if (key == "data.fold") fold = value;
      if (key != "data.fold" && tells_experiments_apart(key)) others += std::format("\n{}={}", key, value);
    }
    // A fold that was run again under another name counts once, as whichever has the most to show.
    auto& folds = experiments[others];
    const auto same = folds.find(fold);
    const auto extent = [](const System& one) { return std::pair(one.splits.size(), one.runs.size()); };
    if (same == folds.end() || same->second->runs.front().data_hash != system.runs.front().data_hash) {
      folds.emplace(fold, &system);
    } else if (extent(system) >= extent(*same->second)) {
      same->second = &system;
    }
  }
  // Of folds that were run on two versions of the corpus, there is no telling which belong together.
  std::erase_if(experiments, [](const auto& experiment) {
    const auto& folds = experiment.second;
    return folds.size() < 2 || std::ranges::any_of(
                                   folds,
                                   [&](const auto& one) {
                                     const auto next = folds.find(std::to_string(std::stoi(one.first) + 1));
                                     return folds.count(one.first) > 1 ||
                                            (next != folds.end() && !follows(*next->second, *one.second));
                                   });
  });
  return experiments;
}

/// One system with the answers of all folds, under the hash of their hashes.
System joined_folds(const std::multimap<std::string, const System*>& folds) {
  const System& first = *folds.begin()->second;
  System joined{first.name, first.runs, {}, first.official_layout};
  const std::string mark = "data.fold=" + folds.begin()->first;
  const std::size_t position = joined.name.rfind(mark);
  if (position == std::string::npos) {
    joined.name += std::format(" and {} more", folds.size() - 1);
  } else {
    joined.name.replace(position, mark.size(), std::format("{} folds", folds.size()));
  }
  for (const auto& [fold, system] : folds) {
    for (const auto& [split, answers] : system->splits) {
      for (const auto& [metric, seeds] : answers)
        std::ranges::copy(seeds, std::back_inserter(joined.splits[split][metric]));
    }
  }
  for (auto& [split, answers] : joined.splits) {
    for (auto& [metric, runs] : answers) {
      std::string hashes;
      for (const Answer& answer : runs) {
        if (!hashes.ends_with(answer.score.gold_hash)) hashes += answer.score.gold_hash;
      }
      for (Answer& answer : runs) answer.score.gold_hash = sha256(hashes);
    }
  }
  return joined;
}

}  // namespace

std::vector<ScoreTable> fold_tables(const Database& database, const std::vector<System>& systems) {
  std::set<std::string> corpora;
  for (const System& system : systems) {
    if (!system.runs.empty()) corpora.insert(system.runs.front().data_hash);
  }
  if (corpora.size() < 2) return {};  // folds differ in their data, so no settings need be read
  std::vector<System> joined;
  for (const auto& [others, folds] : by_experiment_and_fold(database, systems))
    joined.push_back(joined_folds(folds));
  std::vector<ScoreTable> tables = score_tables(joined);
  for (ScoreTable& table : tables) table.over_folds = true;
  return tables;
}

}  // namespace kdlab
