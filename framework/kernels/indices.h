#pragma once

// Getting indices to the device, and rows by them.

#include <ATen/core/Tensor.h>

#include <vector>

namespace kdlab {

/// The integers as a tensor on the device. The host does not wait for the copy.
at::Tensor upload(const std::vector<int>& values, at::Device device, at::ScalarType type = at::kLong);

/// rows [n, width] -> [indices, width]. An index may repeat.
at::Tensor pick_rows(const at::Tensor& rows, const at::Tensor& indices);

}  // namespace kdlab
