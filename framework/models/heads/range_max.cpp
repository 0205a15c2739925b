#include "framework/models/heads/range_max.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <bit>

namespace kdlab {

// A sparse table: row i of level k holds the maximum of the 2^k rows from i on, and two such runs cover any
// range. So a range costs the same whatever its length.
Tensor range_max(const Encoded& batch, const Tensor& rows, const std::vector<int>& first,
                 const std::vector<int>& last) {
  std::vector<Tensor> levels{at::zeros({1, rows.size(1)}, rows.options()), rows};
  std::vector<int> level_starts{1}, left(first.size()), right(first.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (last[i] < first[i]) continue;
    const int level = std::bit_width(static_cast<unsigned>(last[i] - first[i] + 1)) - 1;
    while (std::ssize(level_starts) <= level) {
      const Tensor below = levels.back();
      const int run = 1 << (level_starts.size() - 1);
      level_starts.push_back(level_starts.back() + static_cast<int>(below.size(0)));
      levels.push_back(at::maximum(below.slice(0, 0, -run), below.slice(0, run)));
    }
    left[i] = level_starts[level] + first[i];
    right[i] = level_starts[level] + last[i] + 1 - (1 << level);
  }
  const Tensor table = at::cat(levels);
  return at::maximum(batch.pick(table, left), batch.pick(table, right));
}

}  // namespace kdlab
