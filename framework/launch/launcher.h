#pragma once

// Runs `kdlab-worker run RUN_FOLDER` for prepared run folders, on this machine or through Slurm.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "framework/launch/slurm_config.h"

namespace kdlab {

enum class Ending {
  finished,
  failed,
  refused,      // bad input: the worker exited with status 2
  stopped,      // by Launcher::stop()
  interrupted,  // by Ctrl-C or SIGTERM; starting the folder again resumes it
};

struct WorkerOutcome {
  std::filesystem::path folder;  // as given to start()
  Ending ending = Ending::finished;
  std::string message;  // why it failed or was refused
};

class Launcher {
 public:
  virtual ~Launcher() = default;
  /// How many workers may run at a time.
  virtual int slots() const = 0;
  /// Queues one worker for each folder.
  virtual void start(const std::vector<std::filesystem::path>& folders) = 0;
  /// Waits a moment, and returns the workers that have ended since the last call.
  /// After Ctrl-C or SIGTERM it returns all that are left, as interrupted.
  virtual std::vector<WorkerOutcome> poll() = 0;
  /// Asks a worker to save and end. poll() reports when it has.
  virtual void stop(const std::filesystem::path& folder) = 0;
  /// Whether Ctrl-C or SIGTERM has come. While a launcher exists, they do not end this process.
  virtual bool interrupted() const = 0;
};

enum class WorkerOutput {
  shown,   // on our standard error, where the worker also says why it failed
  logged,  // in the run folder's worker.log
};

/// Runs `jobs` workers at a time, which share out the cores and the GPUs. When interrupted it waits for them
/// to save, until a second Ctrl-C. They never outlive this process.
std::unique_ptr<Launcher> local_launcher(int jobs, WorkerOutput output);

/// Submits job arrays. Their tasks outlive this process, and start() attaches to a folder's task if it still
/// has one. Nodes may be offline: fetch the corpus and the encoder first.
std::unique_ptr<Launcher> slurm_launcher(const SlurmConfig& config);

/// The kdlab-worker beside this executable. Throws if the build has none.
std::filesystem::path worker_path();

/// Replaces this process with `kdlab-worker ARGUMENT...`.
[[noreturn]] void hand_over_to_worker(std::vector<std::string> arguments);

}  // namespace kdlab
