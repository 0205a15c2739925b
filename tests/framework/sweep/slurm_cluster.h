#pragma once

#include <list>

#include "tests/support/background.h"
#include "tests/support/support.h"
#include "tests/support/variable.h"

namespace kdlab::test {

/// A real Slurm of one node with four CPUs, on loopback. Slurm's commands talk to it while it exists.
/// Skips the test if Slurm or MUNGE is not installed.
class SlurmCluster {
 public:
  SlurmCluster();
  ~SlurmCluster();
  SlurmCluster(const SlurmCluster&) = delete;
  SlurmCluster& operator=(const SlurmCluster&) = delete;

 private:
  TempDir folder_;
  ScopedVariable path_;
  ScopedVariable config_;
  std::list<Background> daemons_;  // the latest first
};

}  // namespace kdlab::test
