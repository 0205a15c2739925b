#include "reports/subjects.h"

#include <algorithm>
#include <format>
#include <memory>
#include <set>

#include "datasets/io/input_error.h"
#include "framework/download/sources.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

/// The folders <split>/<run> that answer a scenario, at or up to `depth` levels below `folder`.
void find_run_folders(const fs::path& folder, int depth, std::set<fs::path>& found) {
  const std::string split = folder.parent_path().filename();
  const auto answers = [&](int number) { return fs::is_directory(folder / scenario_folder(number)); };
  if ((split == "develop" || split == "testing") && (answers(1) || answers(2) || answers(3))) {
    found.insert(folder);
  } else if (depth > 0) {
    for (const auto& entry : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (entry.is_directory()) find_run_folders(entry.path(), depth - 1, found);
    }
  }
}

Answer submitted_answer(const fs::path& run_folder, const Scenario& scenario) {
  Sentences predicted = read_submitted(run_folder, scenario);
  Scenario scored{scenario.split, scenario.number, {}, scenario.score_unannotated};
  const auto sentences = std::make_shared<ScoredSentences>();
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!is_scored(scenario, scenario.gold[i])) continue;
    scored.gold.push_back(scenario.gold[i]);
    sentences->predicted.push_back(std::move(predicted[i]));
  }
  const ScenarioScore score = score_scenario(scored, sentences->predicted);
  sentences->gold = std::move(scored.gold);
  return {run_folder.filename(),
          {scenario.split, scenario.number, hash_sentences(sentences->gold), score.total()},
          [rows = score.rows] { return rows; },
          [sentences] { return *sentences; }};
}

/// A system per run, with its answers on both splits.
std::vector<System> read_submission(const std::set<fs::path>& run_folders, const Corpus& corpus) {
  std::map<std::string, System> by_run;
  for (const fs::path& folder : run_folders) {
    System& system = by_run[folder.filename()];
    system.name = folder.parent_path().parent_path().filename().string() + ' ' + folder.filename().string();
    for (const Scenario& scenario : corpus.scenarios) {
      if (scenario.split != folder.parent_path().filename()) continue;
      if (!fs::is_directory(folder / scenario_folder(scenario.number))) continue;
      system.splits[scenario.split][scenario.number].push_back(submitted_answer(folder, scenario));
    }
    if (system.splits.empty()) throw InputError(folder.string() + " answers none of the corpus's scenarios");
  }
  std::vector<System> systems;
  systems.reserve(by_run.size());
  for (auto& [run, system] : by_run) systems.push_back(std::move(system));
  return systems;
}

}  // namespace

std::vector<Subjects> find_subjects(const Database& database, const std::vector<std::string>& arguments,
                                    const std::string& corpus) {
  std::vector<Subjects> subjects(arguments.size());
  std::map<std::size_t, std::set<fs::path>> submissions;
  std::string first_run;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    subjects[i].runs =
        fs::is_directory(arguments[i]) ? database.named(arguments[i]) : database.find(arguments[i]);
    if (!subjects[i].runs.empty()) {
      if (first_run.empty()) first_run = subjects[i].runs.front().id;
      continue;
    }
    if (!fs::is_directory(arguments[i])) {
      throw InputError(
          std::format("'{}' is neither a run in {} nor a folder; `kdlab runs list` shows the runs",
                      arguments[i], database.results().string()));
    }
    const fs::path folder = (fs::absolute(arguments[i]) / "").lexically_normal().parent_path();
    find_run_folders(folder, 2, submissions[i]);
    if (submissions[i].empty()) {
      throw InputError(std::format("{} is no submission: it has no folder such as testing/run1/{}",
                                   arguments[i], scenario_folder(1)));
    }
  }
  if (submissions.empty()) return subjects;

  DataConfig data;
  if (!corpus.empty()) {
    data.corpus = corpus;
  } else if (!first_run.empty()) {
    data = from_toml(database.config_text(first_run), "run " + first_run).data;
  }
  const Corpus gold = load_corpus(fetch_corpus(data), data);
  std::map<std::string, int> name_counts;
  for (const auto& [i, run_folders] : submissions) {
    try {
      subjects[i].submitted = read_submission(run_folders, gold);
    } catch (const InputError& error) {
      throw InputError(
          std::format("{}\nThe corpus was '{}'; --corpus names another.", error.what(), data.corpus));
    }
    for (const System& system : subjects[i].submitted) ++name_counts[system.name];
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (System& system : subjects[i].submitted) {
      if (name_counts[system.name] > 1) system.name += std::format(" ({})", arguments[i]);
    }
  }
  return subjects;
}

}  // namespace kdlab
