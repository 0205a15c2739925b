#pragma once

// The worker writes only into <results>/runs/<run>/, and kdlab records what it finds there in the database.

#include <filesystem>
#include <string>
#include <vector>

#include "framework/config/config.h"

namespace kdlab {

/// What a worker is asked to do.
struct RunRequest {
  Config config;
  bool develop_only = false;
  bool submission = false;  // also predict the sentences that are not scored
  bool fresh = false;
};

/// What a worker has found out. It is written before training starts, and again when the run ends.
struct RunInfo {
  std::string data_hash;
  std::string encoder_commit;
  std::string device;
  std::string precision;
  int threads = 0;
  std::vector<std::string> labellers;  // ids: the entity labeller, then any relation labeller
  double prediction_seconds = 0;       // of this attempt
  bool finished = false;
};

RunRequest read_run_request(const std::filesystem::path& run_folder);

/// Adds the machine and kdlab's version.
void write_run_info(const std::filesystem::path& run_folder, const RunInfo& info);

/// Scores one scenario, and writes its submission files and counts. `predicted` has one sentence per gold one.
void write_scenario(const std::filesystem::path& run_folder, const Scenario& scenario, const Sentences& predicted);

}  // namespace kdlab
