#include "framework/launch/launcher.h"

#include "datasets/io/files.h"
#include "framework/launch/process.h"

namespace kdlab {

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
