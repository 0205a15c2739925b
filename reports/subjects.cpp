#include "reports/subjects.h"

#include <algorithm>
#include <format>
#include <optional>
#include <set>

#include "datasets/io/input_error.h"
#include "datasets/official_layout.h"
#include "framework/download/sources.h"
#include "metrics/other_system.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

/// The folders <split>/<run> that answer a scenario, at or up to `depth` levels below `folder`.
void find_run_folders(const fs::path& folder, int depth, std::set<fs::path>& found) {
  const std::string split = folder.parent_path().filename();
  const auto answers = [&](Task task) { return fs::is_directory(folder / scenario_folder(task)); };
  if ((split == "develop" || split == "testing") && std::ranges::any_of(all_tasks, answers)) {
    found.insert(folder);
  } else if (depth > 0) {
    for (const auto& entry : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (entry.is_directory()) find_run_folders(entry.path(), depth - 1, found);
    }
  }
}

/// A system per run, with its answers on both splits.
std::vector<System> read_submission(const std::set<fs::path>& run_folders, const Corpus& corpus) {
  std::map<std::string, System> by_run;
  for (const fs::path& folder : run_folders) {
    System& system = by_run[folder.filename()];
    system.name = folder.parent_path().parent_path().filename().string() + ' ' + folder.filename().string();
    for (const EvaluationSet& set : corpus.sets) {
      if (set.split != folder.parent_path().filename() ||
          !fs::is_directory(folder / scenario_folder(set.task)))
        continue;
      add_answers(system, folder.filename(), predictions_for(set, read_submitted(folder, set)));
    }
    if (system.splits.empty()) throw InputError(folder.string() + " answers none of the corpus's scenarios");
  }
  std::vector<System> systems;
  systems.reserve(by_run.size());
  for (auto& [run, system] : by_run) systems.push_back(std::move(system));
  return systems;
}

/// What other systems are scored on. Nothing is read until it is needed.
class Gold {
 public:
  /// `corpus` and `run` may each be empty.
  Gold(const Database& database, const std::string& corpus, const std::string& run)
      : database_(database), named_(!corpus.empty()), run_(run) {
    if (!run.empty()) data_ = from_toml(database.config_text(run), "run " + run).data;
    if (named_) data_.corpus = corpus;
  }

  const std::string& name() const { return data_.corpus; }

  const Corpus& corpus() {
    if (!corpus_) corpus_ = load_corpus(fetch_corpus(data_), data_);
    return *corpus_;
  }

  /// The sets of one split. A run's are in the database, so its corpus need not be at hand.
  std::vector<EvaluationSet> sets_of(const std::string& split) {
    std::vector<EvaluationSet> sets;
    for (const Task task : all_tasks) {
      if (named_ || run_.empty()) break;
      if (EvaluationSet set = database_.predictions(run_, split, task).set; !set.gold.empty())
        sets.push_back(std::move(set));
    }
    if (!sets.empty()) return sets;
    std::ranges::copy_if(corpus().sets, std::back_inserter(sets),
                         [&](const EvaluationSet& set) { return set.split == split; });
    return sets;
  }

  /// For a --corpus that is just the gold of a test set.
  std::vector<EvaluationSet> whole() const {
    if (!named_) return {};
    Documents gold = read_documents(fetch_corpus(data_));
    const bool with_relations = has_relations(gold);
    return whole_corpus_sets(std::move(gold), with_relations, data_.symmetric);
  }

 private:
  const Database& database_;
  bool named_;
  std::string run_;
  DataConfig data_;
  std::optional<Corpus> corpus_;
};

/// A system that annotated the texts of the testing split, or else of develop, or else of the whole corpus.
System read_annotated_system(const fs::path& path, Gold& gold) {
  const Documents predicted = read_documents(path);
  System system{path.stem()};
  std::string first_fault;
  for (const std::string split : {"testing", "develop", ""}) {
    try {
      for (Predictions& answer : answers_of(predicted, split.empty() ? gold.whole() : gold.sets_of(split)))
        add_answers(system, system.name, std::move(answer));
    } catch (const InputError& error) {
      if (first_fault.empty()) first_fault = error.what();
    }
    if (!system.splits.empty()) return system;
  }
  throw InputError(first_fault);
}

}  // namespace

std::vector<Subjects> find_subjects(const Database& database, const std::vector<std::string>& arguments,
                                    const std::string& corpus) {
  std::vector<Subjects> subjects(arguments.size());
  std::string first_run;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    subjects[i].runs = fs::exists(arguments[i]) ? database.named(arguments[i]) : database.find(arguments[i]);
    if (!subjects[i].runs.empty() && first_run.empty()) first_run = subjects[i].runs.front().id;
    if (subjects[i].runs.empty() && !fs::exists(arguments[i])) {
      throw InputError(
          std::format("'{}' is neither a run in {} nor a file or folder; `kdlab runs list` shows the runs",
                      arguments[i], database.results().string()));
    }
  }

  Gold gold(database, corpus, first_run);
  std::map<std::string, int> name_counts;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!subjects[i].runs.empty()) continue;
    const fs::path path = (fs::absolute(arguments[i]) / "").lexically_normal().parent_path();
    std::set<fs::path> run_folders;
    if (fs::is_directory(path)) find_run_folders(path, 2, run_folders);
    try {
      subjects[i].submitted = run_folders.empty() ? std::vector{read_annotated_system(path, gold)}
                                                  : read_submission(run_folders, gold.corpus());
    } catch (const InputError& error) {
      throw InputError(std::format(
          "{}\n{}The corpus was '{}'; --corpus names another.", error.what(),
          run_folders.empty() && fs::is_directory(path)
              ? std::format("{} is no submission either: it has no folder such as testing/run1/{}. ",
                            arguments[i], scenario_folder(Task::end_to_end))
              : "",
          gold.name()));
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
