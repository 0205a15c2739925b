#include "framework/sweep/pruning_monitor.h"

#include <format>

#include "framework/store/run_folder.h"

namespace kdlab {

PruningMonitor::PruningMonitor(const SweepConfig& sweep, const Metric& objective,
                               std::filesystem::path results)
    : pruner_(sweep.pruner), results_(std::move(results)) {
  for (const ModelConfig& model : models_of(sweep.experiment.config)) {
    if (serves(model.task, objective.task)) stages_.push_back({model.task});
  }
}

void PruningMonitor::read_curves(const Trial& trial) {
  const size_t index = trial.number - 1;
  for (Stage& stage : stages_) stage.curves[index].clear();
  for (const std::string& run : trial.runs) {
    for (const std::string& id : read_run_info(run_folder(results_, run)).value_or(RunInfo()).labellers) {
      const std::optional<LabellerRecord> record = read_labeller_record(labeller_folder(results_, id));
      for (Stage& stage : stages_) {
        if (record && record->task == stage.name && !record->diverged) stage.curves[index].push_back(*record);
      }
    }
  }
  settled_[index] = trial.status != Status::running;
}

std::map<int, std::string> PruningMonitor::laggards(const std::vector<Trial>& trials) {
  if (pruner_.method == "none") return {};
  settled_.resize(trials.size());
  for (Stage& stage : stages_) {
    stage.curves.resize(trials.size());
    stage.judged.resize(trials.size());
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    if (!settled_[i]) read_curves(trials[i]);
  }
  std::map<int, std::string> reasons;
  for (Stage& stage : stages_) {
    for (size_t i = 0; i < trials.size(); ++i) {
      if (settled_[i]) continue;
      const double progress = training_progress(stage.curves[i]);
      // Progress falls when the labeller of another seed takes over.
      const double judged = progress < stage.judged[i] ? 0 : stage.judged[i];
      if (should_prune(pruner_, stage.curves[i], judged, stage.curves)) {
        reasons[trials[i].number] =
            std::format("behind the others on {} after {:.0f}% of the steps", stage.name, 100 * progress);
      }
      stage.judged[i] = progress;
    }
  }
  return reasons;
}

}  // namespace kdlab
