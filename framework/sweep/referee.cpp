#include "framework/sweep/referee.h"

#include <format>

#include "framework/store/run_folder.h"

namespace kdlab {

Referee::Referee(const SweepConfig& sweep, std::filesystem::path results)
    : pruner_(sweep.pruner), results_(std::move(results)) {
  if (sweep.scenario != 3) tasks_.push_back({"entities"});
  if (sweep.scenario != 2) tasks_.push_back({"relations"});
}

void Referee::read_curves(const Trial& trial) {
  const size_t index = trial.number - 1;
  for (Task& task : tasks_) task.curves[index].clear();
  for (const std::string& run : trial.runs) {
    for (const std::string& id : read_run_info(run_folder(results_, run)).value_or(RunInfo()).labellers) {
      const std::optional<LabellerRecord> record = read_labeller_record(labeller_folder(results_, id));
      for (Task& task : tasks_) {
        if (record && record->task == task.name && !record->diverged) task.curves[index].push_back(*record);
      }
    }
  }
  settled_[index] = trial.status != Status::running;
}

std::map<int, std::string> Referee::laggards(const std::vector<Trial>& trials) {
  if (pruner_.method == "none") return {};
  settled_.resize(trials.size());
  for (Task& task : tasks_) {
    task.curves.resize(trials.size());
    task.judged.resize(trials.size());
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    if (!settled_[i]) read_curves(trials[i]);
  }
  std::map<int, std::string> reasons;
  for (Task& task : tasks_) {
    for (size_t i = 0; i < trials.size(); ++i) {
      if (settled_[i]) continue;
      const double progress = training_progress(task.curves[i]);
      // Progress falls when the labeller of another seed takes over.
      const double judged = progress < task.judged[i] ? 0 : task.judged[i];
      if (should_prune(pruner_, task.curves[i], judged, task.curves)) {
        reasons[trials[i].number] =
            std::format("behind the others on {} after {:.0f}% of the steps", task.name, 100 * progress);
      }
      task.judged[i] = progress;
    }
  }
  return reasons;
}

}  // namespace kdlab
