#include "framework/launch/worker_log.h"

#include <cstring>
#include <format>

#include "datasets/io/files.h"

namespace kdlab {

std::filesystem::path worker_log(const std::filesystem::path& run_folder) {
  return run_folder / "worker.log";
}

WorkerOutcome worker_outcome(const std::filesystem::path& run_folder, int status, WorkerOutput output) {
  if (status == 0) return {run_folder, Ending::finished};
  std::string message = status > 128 ? std::format("the worker was ended by signal {} ({})", status - 128,
                                                   strsignal(status - 128))
                                     : std::format("the worker exited with status {}", status);
  if (output == WorkerOutput::logged && status <= 2 && exists(worker_log(run_folder))) {
    const std::string prefix = "kdlab: ";
    const std::string log = read_file(worker_log(run_folder));
    if (const size_t start = log.rfind(prefix); start != std::string::npos) {
      message = log.substr(start + prefix.size());
      message.erase(message.find_last_not_of('\n') + 1);
    }
  }
  return {run_folder, status == 2 ? Ending::refused : Ending::failed, message};
}

}  // namespace kdlab
