#include "framework/launch/shares.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "framework/launch/process.h"

namespace kdlab {

Hardware available_hardware() {
  Hardware hardware;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) hardware.cores = CPU_COUNT(&cores);
  if (const char* threads = std::getenv("OMP_NUM_THREADS")) {
    std::from_chars(threads, threads + std::strlen(threads), hardware.cores);
  }
  std::string names;
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    names = visible;
  } else if (const auto listed = capture({"nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"});
             listed.status == 0) {
    names = listed.out;
  }
  std::ranges::replace(names, ',', ' ');
  std::istringstream words(names);
  for (std::string name; words >> name;) hardware.gpus.push_back(name);
  return hardware;
}

std::map<std::string, std::string> slot_environment(const Hardware& hardware, int slot, int jobs) {
  std::map<std::string, std::string> environment;
  environment["OMP_NUM_THREADS"] = std::to_string(std::max(1, hardware.cores / jobs));
  if (!hardware.gpus.empty())
    environment["CUDA_VISIBLE_DEVICES"] = hardware.gpus[slot % hardware.gpus.size()];
  return environment;
}

}  // namespace kdlab
