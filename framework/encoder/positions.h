#pragma once

// The tables from which attention takes rotary and relative positions.

#include <ATen/core/Tensor.h>

#include <vector>

#include "framework/encoder/architecture.h"

namespace kdlab {

/// [positions, head size]: the cosines of each position's angles, then their sines.
at::Tensor rotation_table(const Architecture& architecture, double base);

/// For each distance from -reach to reach, its row among the embeddings of distances. Near ones have a row
/// each, and far ones share rows on a logarithmic scale.
std::vector<int64_t> bucket_distances(const Architecture& architecture, int reach);

}  // namespace kdlab
