#include "framework/launch/slurm_commands.h"

#include <cstdlib>
#include <format>
#include <set>
#include <sstream>

#include "datasets/io/files.h"
#include "framework/launch/launcher.h"
#include "framework/launch/process.h"
#include "framework/launch/worker_log.h"

namespace kdlab {
namespace {

constexpr const char* status_file = "slurm.status";

/// With these a user narrows what squeue shows and what scancel ends, which would hide live tasks.
const std::vector<std::string> filter_variables = {"SQUEUE_", "SCANCEL_"};

/// Where the corpus and the encoder are. A cluster may hand a task none of the submitter's variables.
constexpr const char* path_variables[] = {"HOME",         "XDG_CACHE_HOME",        "HF_HOME",
                                          "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "KDLAB_CORPUS"};

/// ";CLUSTER", or nothing, from a task's name or a reply of sbatch.
std::string cluster_part(const std::string& name) {
  const std::string part = name.substr(std::min(name.find(';'), name.size()));
  return part.substr(0, part.find('\n'));
}

std::vector<std::string> on_cluster(std::vector<std::string> command, const std::string& part) {
  if (!part.empty()) command.insert(command.begin() + 1, "--clusters=" + part.substr(1));
  return command;
}

std::string ask_slurm(const std::vector<std::string>& arguments) {
  ProgramOutput output = capture(arguments, filter_variables);
  if (output.status == 0) return output.out;
  if (output.status == 127) throw std::runtime_error("--slurm needs Slurm's " + arguments[0] + " in PATH");
  output.err.erase(output.err.find_last_not_of('\n') + 1);
  throw std::runtime_error(arguments[0] + " failed: " + output.err);
}

/// The shell stays in order to leave the exit status in a file, since not every cluster keeps accounts.
std::string array_script(std::span<const std::filesystem::path> folders) {
  std::string cases;
  for (size_t i = 0; i < folders.size(); ++i) {
    cases += std::format("  {}) folder={} ;;\n", i, shell_quoted(absolute(folders[i])));
  }
  std::string exports;
  for (const char* name : path_variables) {
    if (const char* value = std::getenv(name))
      exports += std::format("export {}={}\n", name, shell_quoted(value));
  }
  return std::format(R"(#!/bin/sh
case $SLURM_ARRAY_TASK_ID in
{}esac
{}export HF_HUB_OFFLINE=1
[ -z "$SLURM_CPUS_PER_TASK" ] || export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"
{} run "$folder" >>"$folder/{}" 2>&1 &
worker=$!
trap 'kill -TERM $worker; wait $worker; exit 143' TERM
wait $worker
status=$?
echo $status >"$folder/{}"
exit $status
)",
                     cases, exports, shell_quoted(worker_path()), worker_log("").string(), status_file);
}

}  // namespace

std::vector<std::string> submit_array(const SlurmConfig& config,
                                      std::span<const std::filesystem::path> folders) {
  for (const auto& folder : folders) remove(folder / status_file);
  const std::filesystem::path script = absolute(folders[0]) / "slurm.sh";
  write_file(script, array_script(folders));

  std::vector<std::string> command = {"sbatch", "--requeue", "--output=/dev/null"};
  if (!config.partition.empty()) command.push_back("--partition=" + config.partition);
  if (!config.account.empty()) command.push_back("--account=" + config.account);
  if (!config.time.empty()) command.push_back("--time=" + config.time);
  if (!config.memory.empty()) command.push_back("--mem=" + config.memory);
  if (config.cpus > 0) command.push_back(std::format("--cpus-per-task={}", config.cpus));
  if (config.gpus > 0) command.push_back(std::format("--gres=gpu:{}", config.gpus));
  command.insert(command.end(), config.options.begin(), config.options.end());
  command.insert(command.end(),
                 {"--parsable", "--job-name=kdlab",
                  std::format("--array=0-{}%{}", folders.size() - 1, config.concurrency), script});

  const std::string reply = ask_slurm(command);  // JOB or JOB;CLUSTER
  long job = 0;
  if (!(std::istringstream(reply) >> job)) throw std::runtime_error("sbatch gave no job id: " + reply);
  std::vector<std::string> tasks(folders.size());
  for (size_t i = 0; i < tasks.size(); ++i) tasks[i] = std::format("{}_{}{}", job, i, cluster_part(reply));
  return tasks;
}

std::map<std::string, std::string> task_states(const std::vector<std::string>& tasks) {
  std::set<std::string> clusters{""};
  for (const std::string& task : tasks) clusters.insert(cluster_part(task));
  std::map<std::string, std::string> states;
  for (const std::string& cluster : clusters) {
    // With --clusters, squeue starts with a line "CLUSTER: NAME", which reads as a task that nobody asks for.
    std::istringstream lines(ask_slurm(on_cluster({"squeue", "--me", "--all", "--name=kdlab", "--array",
                                                   "--states=all", "--noheader", "--format=%i %T"},
                                                  cluster)));
    for (std::string task, state; lines >> task >> state;) states[task + cluster] = state;
  }
  return states;
}

bool is_alive(const std::string& state) {
  static const std::set<std::string> ended = {"",       "BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE",
                                              "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return !ended.contains(state);
}

void cancel_task(const std::string& task) {
  // It may have ended meanwhile, and its number may since have gone to a job of another name.
  capture(on_cluster({"scancel", "--name=kdlab", task.substr(0, task.find(';'))}, cluster_part(task)),
          filter_variables);
}

std::optional<int> task_status(const std::filesystem::path& folder) {
  int status = 0;
  if (exists(folder / status_file) && std::istringstream(read_file(folder / status_file)) >> status)
    return status;
  return std::nullopt;
}

}  // namespace kdlab
