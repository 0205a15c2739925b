#include "framework/sweep/sweep.h"

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"
#include "framework/launch/run_pool.h"
#include "framework/sweep/journal.h"
#include "framework/sweep/pruning_monitor.h"

namespace kdlab {
namespace {

/// A sweep on a time budget gives up when so many trials have failed and none has done better.
constexpr size_t hopeless_failures = 20;

class Sweep {
 public:
  Sweep(SweepPlan& plan, const std::filesystem::path& results, Launcher& launcher, std::ostream& progress)
      : plan_(plan),
        config_(plan.config()),
        launcher_(launcher),
        progress_(progress),
        database_(results, Database::Access::write),
        pool_(database_, launcher),
        monitor_(config_, plan.objective(), results),
        folder_(sweep_folder(results, plan.id())),
        journal_(read_journal(folder_).value_or(Journal())),
        earlier_seconds_(journal_.seconds) {
    journal_.objective = plan.objective().name;
    journal_.keys = keys_of(config_.space);
  }

  std::vector<Trial> run() {
    for (fill_slots(); pool_.size() > 0; fill_slots()) {
      for (const Run& run : pool_.poll()) take(run);
      for (const auto& [number, reason] : monitor_.laggards(trials_)) abandon(trials_[number - 1], reason);
    }
    save();
    return trials_;
  }

 private:
  double seconds() const {
    return earlier_seconds_ +
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void save() {
    journal_.seconds = seconds();
    write_journal(folder_, journal_);
  }

  void fill_slots() {
    while (!launcher_.interrupted() && pool_.size() < launcher_.slots() &&
           (trials_.size() < journal_.trials.size() || draw())) {
      begin(journal_.trials[trials_.size()]);
    }
  }

  /// Adds a trial to the journal, unless the sweep is over.
  bool draw() {
    if (config_.trials > 0 && trials_.size() >= config_.trials) return false;
    if (config_.minutes > 0 && !trials_.empty() && seconds() >= 60 * config_.minutes) return false;
    const size_t failed = std::ranges::count(trials_, Status::failed, &Trial::status);
    const size_t running = std::ranges::count(trials_, Status::running, &Trial::status);
    if (config_.minutes > 0 && failed >= hopeless_failures && failed + running == trials_.size())
      return false;

    std::vector<Observation> history(trials_.size());
    for (size_t i = 0; i < trials_.size(); ++i) history[i] = {trials_[i].values, trials_[i].score()};
    const std::optional<Values> values = next_values(config_.sampler, config_.space, history);
    if (!values) return false;
    journal_.trials.push_back({*values});
    save();
    return true;
  }

  void begin(const JournalEntry& entry) {
    Trial& trial = trials_.emplace_back(Trial{static_cast<int>(trials_.size()) + 1, entry.values});
    progress_ << "Trial " << trial.number << ':';
    for (const std::string& setting : overrides_of(config_.space, trial.values)) progress_ << ' ' << setting;
    progress_ << '\n';
    try {
      for (const RunRequest& request : plan_.requests(trial.number, trial.values)) {
        const std::string id = pool_.add(request);
        trial_of_[id] = trial.number;
        trial.runs.push_back(id);
        if (!entry.abandoned.empty()) pool_.abandon(id, entry.abandoned);
      }
    } catch (const InputError& error) {
      trial.status = Status::failed;
      trial.message = error.what();
      announce(trial);
    }
  }

  void take(const Run& run) {
    Trial& trial = trials_[trial_of_.at(run.id) - 1];
    ended_[run.id] = run;
    if (run.status == Status::diverged) abandon(trial, std::format("seed {} diverged", run.seed));
    std::vector<Run> runs;
    for (const std::string& id : trial.runs) {
      if (!ended_.contains(id)) return;
      runs.push_back(ended_.at(id));
    }
    conclude(trial, runs, plan_.objective());
    announce(trial);
  }

  void abandon(const Trial& trial, const std::string& reason) {
    std::string& abandoned = journal_.trials[trial.number - 1].abandoned;
    if (!abandoned.empty()) return;
    abandoned = reason;
    for (const std::string& id : trial.runs) pool_.abandon(id, reason);
    save();
  }

  void announce(const Trial& trial) {
    const std::string detail = trial.score() ? std::format("F1 {:.3f}", *trial.score()) : trial.message;
    progress_ << std::format("Trial {} {}{}{}\n", trial.number, status_name(trial.status),
                             detail.empty() ? "" : ": ", detail);
  }

  SweepPlan& plan_;
  const SweepConfig& config_;
  Launcher& launcher_;
  std::ostream& progress_;
  Database database_;
  RunPool pool_;
  PruningMonitor monitor_;
  std::filesystem::path folder_;
  Journal journal_;
  double earlier_seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Trial> trials_;            // those of the journal that have begun
  std::map<std::string, int> trial_of_;  // by run
  std::map<std::string, Run> ended_;
};

}  // namespace

std::vector<Trial> run_sweep(SweepPlan& plan, const std::filesystem::path& results, Launcher& launcher,
                             std::ostream& progress) {
  return Sweep(plan, results, launcher, progress).run();
}

}  // namespace kdlab
