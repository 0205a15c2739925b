#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "framework/store/database.h"

namespace kdlab {

/// Records what no kdlab was there to record: runs that were killed, results that came after their launcher
/// had gone, and run folders that were copied in. Does nothing in a folder that it may not write to.
/// Returns a message for each folder that it could not record.
std::vector<std::string> record_late_results(const std::filesystem::path& results);

struct Freed {
  int labellers = 0;
  std::uintmax_t bytes = 0;
};

/// Removes the runs, their folders, and those of their labellers that no other run uses.
/// Throws InputError, having removed nothing, if one is running.
Freed delete_runs(Database& database, const std::vector<Run>& runs);

/// Removes the labellers that only these runs use, or none does. Their scores, curves and predictions stay.
/// A running run keeps its labellers. With `dry_run` it only counts.
Freed prune_runs(const std::filesystem::path& results, const std::vector<Run>& runs, bool dry_run);

}  // namespace kdlab
