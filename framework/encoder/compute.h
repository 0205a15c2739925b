#pragma once

#include "framework/config/config.h"
#include "framework/kernels/indices.h"
#include "framework/kernels/kernels.h"

namespace kdlab {

/// A ComputeConfig with every "auto" decided.
struct Compute {
  at::Device device = at::kCPU;
  const Kernels* kernels = &tuned_kernels();
  Precision training = Precision::fp32;
  Precision prediction = Precision::fp32;

  /// Integers, on the device. The host does not wait for the copy.
  Tensor indices(const std::vector<int>& values) const { return upload(values, device); }
  /// rows [n, width] -> [which, width]
  Tensor pick(const Tensor& rows, const std::vector<int>& which) const {
    return pick_rows(rows, indices(which));
  }
};

/// Also sets this process's thread count, and has its allocator keep freed memory for the next step.
Compute set_up_compute(const ComputeConfig& config);

std::string precision_name(Precision precision);

/// The type of the rows that flow between layers.
inline at::ScalarType row_type(Precision precision) {
  return precision == Precision::fp32 || precision == Precision::int16 ? at::kFloat : at::kBFloat16;
}

}  // namespace kdlab
