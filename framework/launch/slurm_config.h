#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kdlab {

/// The [slurm] table. An empty or zero value leaves the choice to the cluster.
struct SlurmConfig {
  std::string partition;
  std::string account;
  std::string time;     // per task, as sbatch takes it: "4:00:00"
  std::string memory;   // per task: "16G"
  int cpus = 0;         // per task
  int gpus = 0;         // per task
  int concurrency = 8;  // the most tasks that run at a time
  int retries = 3;      // how often a task that was cancelled, timed out or lost its node is submitted again
  double poll_seconds = 10;
  std::vector<std::string> options;  // further arguments of sbatch
};

/// Reads the table from a config file and the `overrides`, as load_experiment() reads the rest.
SlurmConfig load_slurm_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides = {});

}  // namespace kdlab
