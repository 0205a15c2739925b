#pragma once

#include <map>

#include "framework/sweep/sweep_config.h"
#include "framework/sweep/trial.h"

namespace kdlab {

/// Follows the trials' learning curves in their labellers' folders, and applies the pruner to them.
class PruningMonitor {
 public:
  PruningMonitor(const SweepConfig& sweep, const Metric& objective, std::filesystem::path results);

  /// The running trials that have fallen behind since the last call, by number, each with the reason.
  std::map<int, std::string> laggards(const std::vector<Trial>& trials);

 private:
  struct Stage {
    std::string name;            // the task of its labellers
    std::vector<Curves> curves;  // by trial
    std::vector<double> judged;  // by trial: its progress at the last call
  };

  void read_curves(const Trial& trial);

  PrunerConfig pruner_;
  std::filesystem::path results_;
  std::vector<Stage> stages_;  // those that bear on the objective
  std::vector<bool> settled_;  // by trial: whether its curves were read after it ended
};

}  // namespace kdlab
