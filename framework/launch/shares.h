#pragma once

#include <map>
#include <string>
#include <vector>

namespace kdlab {

struct Hardware {
  int cores = 1;
  std::vector<std::string> gpus;  // as CUDA_VISIBLE_DEVICES names them
};

/// What this process may use. OMP_NUM_THREADS and CUDA_VISIBLE_DEVICES narrow it.
Hardware available_hardware();

/// The environment variables that give the worker in one of `jobs` slots its share. Every slot gets the same
/// number of threads, so that a result does not depend on its slot.
std::map<std::string, std::string> slot_environment(const Hardware& hardware, int slot, int jobs);

}  // namespace kdlab
