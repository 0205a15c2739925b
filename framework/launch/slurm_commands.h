#pragma once

// sbatch, squeue and scancel. A task is named as Slurm names it: "JOB_INDEX", with ";CLUSTER" added
// if it went to a cluster that was asked for by name.

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/launch/slurm_config.h"

namespace kdlab {

/// Slurm's default MaxArraySize allows indices up to 1000.
constexpr size_t largest_array = 1000;

/// Submits one array with a worker for each folder, and returns its tasks in that order.
std::vector<std::string> submit_array(const SlurmConfig& config,
                                      std::span<const std::filesystem::path> folders);

/// The state, such as "RUNNING", of each kdlab task of this user that Slurm still remembers: on this
/// cluster, and on those that the `tasks` are on.
std::map<std::string, std::string> task_states(const std::vector<std::string>& tasks = {});

/// Whether a task in this state may still write to its folder.
bool is_alive(const std::string& state);

void cancel_task(const std::string& task);

/// The exit status of the folder's last task. None if Slurm ended it, or it could not reach the folder.
std::optional<int> task_status(const std::filesystem::path& folder);

}  // namespace kdlab
