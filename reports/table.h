#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kdlab {

/// What `kdlab run` ends with: the plain-text tables, one per split, of the runs with these ids.
/// Seeds of one experiment share a row, and the published systems stand beside results on the official test
/// set.
std::string results_table(const std::filesystem::path& results, const std::vector<std::string>& run_ids);

}  // namespace kdlab
