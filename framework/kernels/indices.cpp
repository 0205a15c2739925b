#include "framework/kernels/indices.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace kdlab {

at::Tensor upload(const std::vector<int>& values, at::Device device, at::ScalarType type) {
  // A copy from memory that is not pinned may wait for all the work in front of it.
  const at::Tensor host = at::empty({std::ssize(values)}, at::dtype(type).pinned_memory(device.is_cuda()));
  if (type == at::kInt) {
    std::ranges::copy(values, host.data_ptr<int>());
  } else {
    std::ranges::copy(values, host.data_ptr<int64_t>());
  }
  return host.to(device, type, /*non_blocking=*/true);
}

at::Tensor pick_rows(const at::Tensor& rows, const at::Tensor& indices) {
  // To sum the gradients of repeated rows in a fixed order on a GPU, index_select takes a dozen launches and
  // embedding takes one.
  return rows.is_cpu() ? rows.index_select(0, indices) : at::embedding(rows, indices);
}

}  // namespace kdlab
