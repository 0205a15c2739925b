#include "framework/sweep/sampler.h"

#include <algorithm>

#include "framework/sweep/tpe.h"

namespace kdlab {

std::optional<Values> next_values(const SamplerConfig& sampler, const Space& space,
                                  const std::vector<Observation>& history) {
  const int number = history.size();
  if (number >= space_size(space)) return std::nullopt;
  if (sampler.method == "grid") return grid_point(space, number);

  std::seed_seq seeds{sampler.seed, number};
  std::mt19937_64 random(seeds);
  const auto untried = [&](const Positions& positions) -> std::optional<Values> {
    Values values(space.size());
    for (size_t i = 0; i < space.size(); ++i) values[i] = value_at(space[i], positions[i]);
    if (std::ranges::find(history, values, &Observation::values) != history.end()) return std::nullopt;
    return values;
  };
  if (sampler.method == "tpe" && number >= sampler.random_trials) {
    for (const Positions& candidate : tpe_candidates(space, history, random)) {
      if (auto values = untried(candidate)) return values;
    }
  }
  // The draws are limited because real ranges, being rounded, can be used up too.
  Positions positions(space.size());
  for (int draw = 0; draw < 100 * (number + 1); ++draw) {
    for (double& position : positions) position = std::uniform_real_distribution()(random);
    if (auto values = untried(positions)) return values;
  }
  return std::nullopt;
}

}  // namespace kdlab
