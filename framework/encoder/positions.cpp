// Both tables are computed in fp32, as Transformers does: at the 8,000th position its rounding shows.

#include "framework/encoder/positions.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace kdlab {

at::Tensor rotation_table(const Architecture& architecture, double base) {
  const int size = architecture.width / architecture.heads;
  const at::Tensor frequencies = at::pow(base, at::arange(0, size, 2, at::kFloat) / size).reciprocal();
  const at::Tensor angles = at::outer(at::arange(architecture.positions, at::kFloat), frequencies);
  return at::cat({angles.cos(), angles.sin()}, 1);
}

std::vector<int64_t> bucket_distances(const Architecture& architecture, int reach) {
  const int near = architecture.buckets / 2;
  const auto logarithm = [&](int distance) { return std::log(static_cast<float>(distance) / near); };
  std::vector<int64_t> rows;
  for (int distance = -reach; distance <= reach; ++distance) {
    int bucket = std::abs(distance);
    if (bucket > near) {
      bucket = near + std::ceil(logarithm(bucket) / logarithm(architecture.farthest_distance) * (near - 1));
    }
    rows.push_back(std::clamp(architecture.buckets + (distance < 0 ? -bucket : bucket), 0,
                              2 * architecture.buckets - 1));
  }
  return rows;
}

}  // namespace kdlab
