#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/sweep/space.h"

namespace kdlab {

struct SamplerConfig {
  std::string method = "tpe";  // or "grid", "random"
  int seed = 1;
  int random_trials = 10;  // TPE starts with so many
};

/// An earlier trial, as a sampler sees it.
struct Observation {
  Values values;
  std::optional<double> score;  // higher is better; none if it was pruned, failed or is still running
};

/// The values of the trial that follows `history`, and depend on nothing else. No combination comes twice, so
/// there are none once the space is used up.
std::optional<Values> next_values(const SamplerConfig& sampler, const Space& space,
                                  const std::vector<Observation>& history);

}  // namespace kdlab
