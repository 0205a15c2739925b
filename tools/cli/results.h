#pragma once

#include <iostream>
#include <unordered_set>

#include "framework/store/housekeeping.h"
#include "tools/cli/command.h"

namespace kdlab {

/// The folder that --results names, after its database has caught up with its runs' folders.
inline std::filesystem::path updated_results(const po::variables_map& values) {
  std::filesystem::path results = values["results"].as<std::string>();
  for (const std::string& problem : record_late_results(results)) std::cerr << "kdlab: " << problem << '\n';
  return results;
}

/// The runs that the references stand for, each once. Throws InputError if one stands for none.
inline std::vector<Run> runs_named(const Database& database, const std::vector<std::string>& references) {
  std::vector<Run> runs;
  std::unordered_set<std::string> seen;
  for (const std::string& reference : references) {
    std::vector<Run> found = database.find(reference);
    if (found.empty()) found.push_back(database.run(reference));  // which says that there is none
    for (Run& run : found) {
      if (seen.insert(run.id).second) runs.push_back(std::move(run));
    }
  }
  return runs;
}

}  // namespace kdlab
