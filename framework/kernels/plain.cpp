#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "framework/kernels/kernels.h"
#include "framework/kernels/plain_attention.h"

namespace kdlab {
namespace plain {
namespace {

Tensor linear(const Tensor& rows, const Tensor& weight, const Tensor& bias) {
  return at::linear(rows, weight, bias.to(rows.scalar_type()));
}

class CastWeight : public PackedWeight {
 public:
  explicit CastWeight(Tensor weight) : weight_(std::move(weight)) {}
  Tensor apply(const Tensor& rows, const Tensor& bias) const override { return linear(rows, weight_, bias); }

 private:
  Tensor weight_;
};

std::unique_ptr<PackedWeight> pack(const Tensor& weight, Precision precision) {
  TORCH_CHECK(precision == Precision::fp32 || precision == Precision::bf16,
              "integers need the tuned kernels");
  return std::make_unique<CastWeight>(weight.to(precision == Precision::bf16 ? at::kBFloat16 : at::kFloat));
}

Tensor gelu(const Tensor& rows) { return at::gelu(rows); }

Tensor gated_gelu(const Tensor& rows) {
  const auto halves = rows.chunk(2, 1);
  return at::gelu(halves[0]) * halves[1];
}

Tensor add_norm(const Tensor& rows, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                double epsilon, double dropout) {
  const Tensor sum = at::dropout(rows, dropout, true).to(at::kFloat) + residual;
  return at::layer_norm(sum, {rows.size(1)}, gain, bias, epsilon).to(rows.scalar_type());
}

Tensor norm(const std::vector<Tensor>& tensors) {
  return at::stack(at::_foreach_norm(tensors, 2, at::kFloat)).norm();
}

void adamw(std::span<const AdamSlot> slots, const Tensor& scale, const AdamStep& step) {
  const c10::NoGradGuard no_grad;
  for (const auto& [parameter, mean, square] : slots) {
    const Tensor gradient = parameter->working.grad().to(at::kFloat) * scale;
    mean.lerp_(gradient, 1 - step.beta1);
    square.mul_(step.beta2).addcmul_(gradient, gradient, 1 - step.beta2);
    const Tensor spread =
        square.sqrt().div_(std::sqrt(1 - std::pow(step.beta2, step.number))).add_(step.epsilon);
    if (step.weight_decay > 0) parameter->value.mul_(1 - step.rate * step.weight_decay);
    parameter->value.addcdiv_(mean, spread, -step.rate / (1 - std::pow(step.beta1, step.number)));
    if (!parameter->working.is_alias_of(parameter->value)) parameter->working.copy_(parameter->value);
  }
}

}  // namespace
}  // namespace plain

const Kernels& plain_kernels() {
  static const Kernels kernels{plain::linear,   plain::pack,     plain::gelu, plain::gated_gelu,
                               plain_attention, plain::add_norm, plain::norm, plain::adamw};
  return kernels;
}

}  // namespace kdlab
