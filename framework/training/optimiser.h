#pragma once

#include "framework/encoder/compute.h"
#include "framework/encoder/safetensors.h"

namespace kdlab {

/// AdamW with gradient clipping. Weight decay applies to matrices only.
class Optimiser {
 public:
  Optimiser(const std::vector<Parameter*>& parameters, TrainingConfig config, const Compute& compute);

  /// Applies the gradients of `loss` at `rate_share` of the learning rate. `number` counts steps from 1.
  void step(const Tensor& loss, int number, double rate_share);

  /// Whether a loss or gradient was not finite. On the CPU that step changed nothing. On a GPU, step() does
  /// not wait to find out and this does, so ask before using the weights.
  bool diverged() const;

  /// The trained parameters, by name. These and the next are the tensors themselves, not copies.
  TensorMap weights() const;
  /// The same, with their moments.
  TensorMap state() const;

 private:
  void update(const Tensor& scale, int number, double rate_share) const;

  TrainingConfig config_;
  Compute compute_;
  std::vector<AdamSlot> slots_;
  Tensor finite_;
};

}  // namespace kdlab
