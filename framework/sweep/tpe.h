#pragma once

// The tree-structured Parzen estimator (Bergstra and others, 2011), with one joint density over all
// parameters.

#include <random>

#include "framework/sweep/sampler.h"

namespace kdlab {

/// A point of a space, as value_at() takes it.
using Positions = std::vector<double>;

/// Points drawn near the best trials, ordered by how much likelier they are among those than among the rest.
/// Trials without a score belong to the rest, which keeps trials that run at the same time apart.
std::vector<Positions> tpe_candidates(const Space& space, const std::vector<Observation>& history,
                                      std::mt19937_64& random);

}  // namespace kdlab
