#pragma once

// Shares the SIMD loops out among libtorch's threads.

#include <ATen/Parallel.h>

#include <atomic>

#include "framework/kernels/kernels.h"
#include "framework/kernels/simd/loops.h"

namespace kdlab {

inline const simd::Loops& loops_for(const Tensor& tensor) {
  TORCH_CHECK(tensor.is_contiguous() &&
              (tensor.scalar_type() == at::kBFloat16 || tensor.scalar_type() == at::kFloat));
  return simd::loops(tensor.scalar_type() == at::kBFloat16);
}

/// at::parallel_for for threads of unequal speed. Each takes the next stretch when it is free, and the
/// stretches shrink, so that all end together. Up to `grain` tasks are left to one thread.
template <class Body>
void share_out(int64_t tasks, int64_t grain, const Body& body) {
  if (tasks <= grain || at::in_parallel_region() || at::get_num_threads() == 1) return body(0, tasks);
  const int64_t threads = at::get_num_threads();
  std::atomic<int64_t> next = 0;
  at::parallel_for(0, threads, 1, [&](int64_t, int64_t) {
    while (true) {
      const int64_t count = std::max<int64_t>((tasks - next) / (2 * threads), 1);
      const int64_t first = next.fetch_add(count);
      if (first >= tasks) return;
      body(first, std::min(first + count, tasks));
    }
  });
}

constexpr int64_t block_rows = 32;

/// How many blocks each_block() makes of a matrix; a vector is one row.
inline int64_t count_blocks(const Tensor& matrix) {
  return (matrix.numel() / matrix.size(-1) + block_rows - 1) / block_rows;
}

/// Calls body(block number, rows). Blocks do not depend on the thread count, so neither do sums made block by
/// block.
template <class Body>
void each_block(const Tensor& matrix, const Body& body) {
  const int64_t width = matrix.size(-1);
  const int64_t rows = matrix.numel() / width;
  share_out(count_blocks(matrix), 1 + 256 / width, [&](int64_t first, int64_t last) {
    for (int64_t block = first; block < last; ++block) {
      body(block, simd::Rows{block * block_rows, std::min(rows, (block + 1) * block_rows), width});
    }
  });
}

}  // namespace kdlab
