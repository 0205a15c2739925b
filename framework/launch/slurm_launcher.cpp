#include <algorithm>
#include <csignal>
#include <format>
#include <iostream>
#include <utility>

#include "datasets/io/files.h"
#include "framework/launch/launcher.h"
#include "framework/launch/process.h"
#include "framework/launch/slurm_commands.h"
#include "framework/launch/worker_log.h"

namespace kdlab {
namespace {

class SlurmLauncher final : public Launcher {
 public:
  explicit SlurmLauncher(SlurmConfig config) : config_(std::move(config)), states_(task_states()) {}

  int slots() const override { return config_.concurrency; }

  void start(const std::vector<std::filesystem::path>& folders) override {
    for (const auto& folder : folders) {
      const std::string task = exists(task_file(folder)) ? read_file(task_file(folder)) : "";
      if (!task.empty() && !states_.contains(task)) states_.merge(task_states({task}));
      if (is_alive(states_[task])) {
        std::cerr << "Attached to Slurm task " << task << '\n';
        tasks_[folder] = {task};
      } else {
        if (!task.empty()) cancel_task(task);
        queue_.push_back(folder);
      }
    }
    submit();
  }

  std::vector<WorkerOutcome> poll() override {
    submit();
    if (!interrupted()) interrupts_.sleep(std::chrono::duration<double>(config_.poll_seconds));
    if (interrupted()) {
      detach();
    } else if (refresh()) {
      std::erase_if(tasks_, [&](const auto& entry) { return collect(entry.first, entry.second); });
    }
    return std::exchange(ended_, {});
  }

  void stop(const std::filesystem::path& folder) override {
    if (std::erase(queue_, folder) > 0) ended_.push_back({folder, Ending::stopped});
    if (const auto found = tasks_.find(folder); found != tasks_.end()) {
      found->second.stopped = true;
      cancel_task(found->second.name);
    }
  }

  bool interrupted() const override { return interrupts_.count() > 0; }

 private:
  struct Task {
    std::string name;
    bool stopped = false;
  };

  static std::filesystem::path task_file(const std::filesystem::path& folder) {
    return folder / "slurm.task";
  }

  /// An array limits only its own tasks, so a further one gets no more than the free slots.
  void submit() {
    const size_t room = tasks_.empty() ? largest_array : std::max<int>(0, slots() - tasks_.size());
    const size_t count = std::min({queue_.size(), room, array_size_});
    if (count == 0 || interrupted()) return;
    std::vector<std::string> names;
    try {
      names = submit_array(config_, std::span(queue_).first(count));
    } catch (const std::runtime_error& error) {
      // A time-out passes, and a limit on submitted jobs lets a smaller array through, or one once ours end.
      if (count == 1 && tasks_.empty() && ++refusals_ > config_.retries) throw;
      array_size_ = std::max<size_t>(count / 2, 1);
      std::cerr << error.what() << "; trying again\n";
      return;
    }
    refusals_ = 0;
    array_size_ = std::min(2 * array_size_, largest_array);
    for (size_t i = 0; i < count; ++i) {
      write_file(task_file(queue_[i]), names[i]);
      tasks_[queue_[i]] = {names[i]};
      std::cerr << std::format("Slurm task {} runs {}\n", names[i], queue_[i].string());
    }
    queue_.erase(queue_.begin(), queue_.begin() + count);
  }

  /// A busy controller fails to answer now and then, which is no reason to give up the tasks.
  bool refresh() {
    try {
      std::vector<std::string> names;
      names.reserve(tasks_.size());
      for (const auto& [folder, task] : tasks_) names.push_back(task.name);
      states_ = task_states(names);
      return true;
    } catch (const std::runtime_error& error) {
      if (!interrupted()) std::cerr << error.what() << "; asking again\n";
      return false;
    }
  }

  /// Deals with a task if it has ended, and returns whether it has.
  bool collect(const std::filesystem::path& folder, const Task& task) {
    const std::string& state = states_[task.name];
    if (is_alive(state)) return false;
    remove(task_file(folder));
    const std::optional<int> status = task_status(folder);
    const bool ended_by_slurm = !state.empty() && state != "FAILED" && state != "OUT_OF_MEMORY";
    const bool by_itself = status == 0 || (status && status != 128 + SIGTERM && !ended_by_slurm);
    const std::string news = std::format("Slurm task {} ended before its worker did ({})", task.name,
                                         state.empty() ? "gone" : state);
    if (task.stopped && status != 0) {
      ended_.push_back({folder, Ending::stopped});
    } else if (by_itself) {
      ended_.push_back(worker_outcome(folder, *status, WorkerOutput::logged));
    } else if (retries_[folder]++ < config_.retries) {
      std::cerr << news << "; submitting it again\n";
      cancel_task(task.name);  // should it only have been hidden
      queue_.push_back(folder);
    } else {
      ended_.push_back({folder, Ending::failed, news});
    }
    return true;
  }

  void detach() {
    if (!tasks_.empty()) std::cerr << "The Slurm tasks go on; `scancel --me --name=kdlab` ends them all.\n";
    for (const auto& folder : std::exchange(queue_, {})) ended_.push_back({folder, Ending::interrupted});
    for (const auto& [folder, task] : std::exchange(tasks_, {})) {
      ended_.push_back({folder, task.stopped ? Ending::stopped : Ending::interrupted});
    }
  }

  SlurmConfig config_;
  std::map<std::string, std::string> states_;
  Interrupts interrupts_;
  std::vector<std::filesystem::path> queue_;
  std::map<std::filesystem::path, Task> tasks_;
  std::map<std::filesystem::path, int> retries_;
  size_t array_size_ = largest_array;
  int refusals_ = 0;  // in a row, of a single task while none of ours was there
  std::vector<WorkerOutcome> ended_;
};

}  // namespace

std::unique_ptr<Launcher> slurm_launcher(const SlurmConfig& config) {
  return std::make_unique<SlurmLauncher>(config);
}

}  // namespace kdlab
