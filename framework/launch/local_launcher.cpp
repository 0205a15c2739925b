#include <algorithm>
#include <csignal>
#include <deque>
#include <utility>

#include "datasets/io/input_error.h"
#include "framework/launch/launcher.h"
#include "framework/launch/process.h"
#include "framework/launch/shares.h"
#include "framework/launch/worker_log.h"

namespace kdlab {
namespace {

class LocalLauncher final : public Launcher {
 public:
  LocalLauncher(int jobs, WorkerOutput output)
      : output_(output), hardware_(jobs > 1 ? available_hardware() : Hardware()), slots_(jobs) {}

  int slots() const override { return slots_.size(); }

  void start(const std::vector<std::filesystem::path>& folders) override {
    queue_.insert(queue_.end(), folders.begin(), folders.end());
    fill_slots();
  }

  std::vector<WorkerOutcome> poll() override {
    fill_slots();
    do {
      interrupts_.sleep(std::chrono::milliseconds(10));
      if (interrupted()) interrupt();
      collect();
    } while (interrupted() && std::ranges::any_of(slots_, [](auto& slot) { return !!slot.worker; }));
    return std::exchange(ended_, {});
  }

  void stop(const std::filesystem::path& folder) override {
    if (std::erase(queue_, folder) > 0) ended_.push_back({folder, Ending::stopped});
    for (Slot& slot : slots_) {
      if (slot.folder == folder) ask_to_end(slot, Ending::stopped);
    }
  }

  bool interrupted() const override { return interrupts_.count() > 0; }

 private:
  struct Slot {
    std::filesystem::path folder;
    std::unique_ptr<Process> worker;
    std::optional<Ending> asked;  // why it was asked to end
  };

  static void ask_to_end(Slot& slot, Ending why) {
    if (!slot.worker || slot.asked) return;
    slot.asked = why;
    slot.worker->signal(SIGTERM);
  }

  void fill_slots() {
    for (int i = 0; i < slots() && !queue_.empty() && !interrupted(); ++i) {
      if (slots_[i].worker) continue;
      Process::Setup setup{.arguments = {worker_path(), "run", absolute(queue_.front())}};
      if (slots() > 1) setup.environment = slot_environment(hardware_, i, slots());
      std::optional<Descriptor> log;
      if (output_ == WorkerOutput::logged) {
        setup.out = setup.err = log.emplace(worker_log(queue_.front())).number();
      }
      slots_[i] = {queue_.front(), std::make_unique<Process>(setup)};
      queue_.pop_front();
    }
  }

  void interrupt() {
    for (const auto& folder : std::exchange(queue_, {})) ended_.push_back({folder, Ending::interrupted});
    for (Slot& slot : slots_) {
      ask_to_end(slot, Ending::interrupted);
      if (slot.worker && interrupts_.count() > 1) slot.worker->signal(SIGKILL);
    }
  }

  void collect() {
    for (Slot& slot : slots_) {
      if (!slot.worker || !slot.worker->status()) continue;
      const int status = slot.worker->wait();
      // Ctrl-C reaches the worker too, which may end before we have asked it to.
      if (!slot.asked && interrupted()) slot.asked = Ending::interrupted;
      ended_.push_back(slot.asked && status != 0 ? WorkerOutcome{slot.folder, *slot.asked}
                                                 : worker_outcome(slot.folder, status, output_));
      slot = {};
    }
  }

  WorkerOutput output_;
  Hardware hardware_;
  Interrupts interrupts_;
  std::vector<Slot> slots_;
  std::deque<std::filesystem::path> queue_;
  std::vector<WorkerOutcome> ended_;
};

}  // namespace

std::unique_ptr<Launcher> local_launcher(int jobs, WorkerOutput output) {
  if (jobs < 1 || jobs > 1024) throw InputError("--jobs must be between 1 and 1024");
  return std::make_unique<LocalLauncher>(jobs, output);
}

}  // namespace kdlab
