#pragma once

#include <map>
#include <string>
#include <vector>

namespace kdlab {

/// A trial that ran to its end.
struct ScoredTrial {
  std::map<std::string, std::string> values;  // by config key, as TOML text: 3e-05, true, "iob"
  double score = 0;
};

struct Importance {
  std::string key;
  double share = 0;
};

/// Each parameter's share of the differences in score, largest first. The shares sum to 1.
/// Empty if there are fewer than three trials or nothing explains their scores.
std::vector<Importance> parameter_importance(const std::vector<ScoredTrial>& trials);

}  // namespace kdlab
