#pragma once

#include "framework/config/experiment.h"
#include "framework/sweep/pruner.h"
#include "framework/sweep/sampler.h"

namespace kdlab {

/// An experiment with its [sweep] table.
struct SweepConfig {
  Experiment experiment;  // every trial runs once for each of its seeds
  Space space;            // by key
  SamplerConfig sampler;
  PrunerConfig pruner;
  std::string
      objective;   // the metric whose develop F1 is maximised; empty for the one that the corpus leads with
  int trials = 0;  // the budgets; 0 for none
  double minutes = 0;
};

/// Reads a config file as load_experiment() does. Throws InputError, naming file and line, on any fault.
SweepConfig load_sweep_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides = {});

}  // namespace kdlab
