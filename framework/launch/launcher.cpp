#include "framework/launch/launcher.h"

#include "datasets/io/files.h"
#include "framework/launch/process.h"

namespace kdlab {

void run_workers(Launcher& launcher, const std::vector<std::filesystem::path>& folders,
                 const std::function<void(const WorkerOutcome&)>& ended) {
  launcher.start(folders);
  for (size_t left = folders.size(); left > 0;) {
    for (const WorkerOutcome& outcome : launcher.poll()) {
      ended(outcome);
      --left;
    }
  }
}

std::filesystem::path worker_path() {
  std::filesystem::path path = install_prefix() / "bin/kdlab-worker";
  if (!exists(path)) {
    throw std::runtime_error(path.string() + " is missing: this command needs a build with libtorch");
  }
  return path;
}

void hand_over_to_worker(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), worker_path());
  become(std::move(arguments));
}

}  // namespace kdlab
