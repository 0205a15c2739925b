#pragma once

// A run's scores/<split>-<scenario>.json, which write_scenario() writes.

#include <filesystem>
#include <string>
#include <vector>

#include "metrics/challenge.h"

namespace kdlab {

struct StoredSentence {
  std::string source;
  std::string language;
  std::string gold;  // this and the next as to_json_line() writes them
  std::string predicted;
};

struct ScenarioFile {
  std::string split;
  int scenario = 1;
  std::string gold_hash;
  std::vector<StoredSentence> sentences;  // the scored ones, which the counts index
  std::vector<LabelCounts> counts;
};

std::vector<ScenarioFile> read_scenario_files(const std::filesystem::path& run_folder);

}  // namespace kdlab
