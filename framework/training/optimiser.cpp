#include "framework/training/optimiser.h"

#include <ATen/ATen.h>

#include <map>
#include <tuple>

namespace kdlab {

Optimiser::Optimiser(const std::vector<Parameter*>& parameters, TrainingConfig config, const Compute& compute)
    : config_(std::move(config)), compute_(compute), finite_(at::ones({}, at::kBool).to(compute.device)) {
  for (Parameter* parameter : parameters) {
    slots_.push_back({parameter, at::zeros_like(parameter->value), at::zeros_like(parameter->value)});
  }
}

void Optimiser::step(const Tensor& loss, int number, double rate_share) {
  loss.backward();
  std::vector<Tensor> gradients;
  for (const AdamSlot& slot : slots_) {
    Tensor& gradient = slot.parameter->working.mutable_grad();
    if (!gradient.defined()) gradient = at::zeros_like(slot.parameter->working);
    gradients.push_back(gradient);
  }
  const Tensor norm = compute_.kernels->norm(gradients);
  finite_ &= (norm + loss.detach()).isfinite();
  const bool skip = compute_.device.is_cpu() && diverged();
  const Tensor scale =
      config_.clip_norm > 0 ? (config_.clip_norm / (norm + 1e-6)).clamp_max(1) : at::ones_like(norm);
  if (!skip) update(scale, number, rate_share);
  for (const AdamSlot& slot : slots_) slot.parameter->working.mutable_grad().reset();
}

void Optimiser::update(const Tensor& scale, int number, double rate_share) const {
  // The parameters of one rate, weight decay and type are updated together: on a GPU, in a few launches.
  std::map<std::tuple<double, double, at::ScalarType>, std::vector<AdamSlot>> groups;
  for (const AdamSlot& slot : slots_) {
    const Parameter& parameter = *slot.parameter;
    const double factor = (parameter.pretrained ? 1 : config_.head_rate_factor) * parameter.rate_factor;
    const double decay = parameter.value.dim() > 1 ? config_.weight_decay : 0;
    groups[{factor, decay, parameter.working.scalar_type()}].push_back(slot);
  }
  for (const auto& [key, slots] : groups) {
    const auto& [factor, decay, type] = key;
    compute_.kernels->adamw(slots, scale,
                            {.rate = config_.learning_rate * rate_share * factor,
                             .beta1 = config_.beta1,
                             .beta2 = config_.beta2,
                             .epsilon = config_.epsilon,
                             .weight_decay = decay,
                             .number = number});
  }
}

bool Optimiser::diverged() const { return !finite_.item<bool>(); }

TensorMap Optimiser::weights() const {
  TensorMap tensors;
  for (const AdamSlot& slot : slots_) tensors[slot.parameter->name] = slot.parameter->value;
  return tensors;
}

TensorMap Optimiser::state() const {
  TensorMap tensors = weights();
  for (const AdamSlot& slot : slots_) {
    tensors["mean." + slot.parameter->name] = slot.mean;
    tensors["square." + slot.parameter->name] = slot.square;
  }
  return tensors;
}

}  // namespace kdlab
