#pragma once

// A run's scores/<split>-<scenario>.json, which write_scenario() writes.

#include <filesystem>
#include <string>
#include <vector>

#include "metrics/challenge.h"

namespace kdlab {

/// A sentence as JSON, member by member. Unlike the JSONL of users' files, it comes back unchecked and
/// unchanged.
std::string stored_form(const Sentence& sentence);
Sentence stored_sentence(const std::string& json);

struct ScenarioFile {
  std::string split;
  int scenario = 1;
  std::string gold_hash;
  std::vector<std::string> gold;       // the stored forms of the scored sentences, which the counts index
  std::vector<std::string> predicted;  // their annotations alone
  std::vector<LabelCounts> counts;
};

std::vector<ScenarioFile> read_scenario_files(const std::filesystem::path& run_folder);

}  // namespace kdlab
