// On a fast GPU, a step on a few dozen sentences takes as long as the host needs to launch its kernels. So
// these operations are chosen for few launches, and none of them waits for the device.

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <map>
#include <optional>

#include "framework/kernels/indices.h"
#include "framework/kernels/kernels.h"
#include "framework/kernels/plain_attention.h"

namespace kdlab {
namespace gpu {
namespace {

/// FlashAttention takes packed sequences as they are, but has no fp32 and no terms for relative positions.
Tensor attention(const Tensor& qkv, const Packing& packing, const AttentionOptions& options) {
  const int64_t size = qkv.size(1) / 3 / options.heads;
  const bool flash = qkv.is_cuda() && qkv.scalar_type() == at::kBFloat16 && options.distance_rows.empty() &&
                     size % 8 == 0 && size <= 128;
  if (!flash) return plain_attention(qkv, packing, options);

  const Tensor starts =
      cached(options, "starts", [&] { return upload(packing.starts, qkv.device(), at::kInt); });
  const auto parts = rotated(qkv, packing, options).view({-1, 3, options.heads, size}).unbind(1);
  const int longest = packing.longest();
  const auto window = options.window > 0 ? std::optional<int64_t>(options.window) : std::nullopt;
  return std::get<0>(at::_flash_attention_forward(parts[0], parts[1], parts[2], starts, starts, longest,
                                                  longest, options.dropout, /*is_causal=*/false,
                                                  /*return_debug_mask=*/false,
                                                  /*scale=*/std::optional<double>(), window, window))
      .flatten(1);
}

Tensor add_norm(const Tensor& rows, const Tensor& residual, const Tensor& gain, const Tensor& bias,
                double epsilon, double dropout) {
  // CUDA's kernel wants vectors in the rows' type, and sums their gradients in fp32. The CPU's sums them in
  // the rows' type, so there it gets fp32.
  const auto type = rows.is_cuda() ? rows.scalar_type() : at::kFloat;
  const Tensor sum = (at::dropout(rows, dropout, true) + residual).to(type);
  return at::layer_norm(sum, {rows.size(1)}, gain.to(type), bias.to(type), epsilon).to(rows.scalar_type());
}

Tensor norm(const std::vector<Tensor>& tensors) {
  // A list of mixed types would take a launch per tensor.
  std::map<at::ScalarType, std::vector<Tensor>> by_type;
  for (const Tensor& tensor : tensors) by_type[tensor.scalar_type()].push_back(tensor);
  std::vector<Tensor> norms;
  norms.reserve(by_type.size());
  for (const auto& [type, list] : by_type) norms.push_back(plain_kernels().norm(list));
  return at::stack(norms).norm();
}

void adamw(std::span<const AdamSlot> slots, const Tensor& scale, const AdamStep& step) {
  const c10::NoGradGuard no_grad;
  std::vector<Tensor> values, workings, gradients, means, squares;
  for (const auto& [parameter, mean, square] : slots) {
    values.push_back(parameter->value);
    workings.push_back(parameter->working);
    gradients.push_back(parameter->working.grad());
    means.push_back(mean);
    squares.push_back(square);
  }
  const bool rounded = workings[0].scalar_type() != at::kFloat;
  if (rounded) {  // the fused update takes gradients in the type of the values
    std::vector<Tensor> widened;
    widened.reserve(values.size());
    for (const Tensor& value : values) widened.push_back(at::empty_like(value));
    at::_foreach_copy_(widened, gradients);
    gradients = std::move(widened);
  }
  const std::vector numbers(slots.size(), at::full({}, step.number, scale.options()));
  at::_fused_adamw_(values, gradients, means, squares, {}, numbers, step.rate, step.beta1, step.beta2,
                    step.weight_decay, step.epsilon, /*amsgrad=*/false, /*maximize=*/false,
                    /*grad_scale=*/scale.reciprocal());
  if (rounded) at::_foreach_copy_(workings, values);
}

Kernels set_up() {
  at::Context& context = at::globalContext();
  // Otherwise sums over repeated indices use atomics, whose order, and so whose rounding, varies.
  context.setDeterministicAlgorithms(true, /*warn_only=*/false);
  context.setDeterministicFillUninitializedMemory(false);
  // cuDNN's attention is compiled for each new shape, and nearly every batch has one.
  context.setSDPUseCuDNN(false);

  Kernels kernels = plain_kernels();
  kernels.attention = attention;
  kernels.add_norm = add_norm;
  kernels.norm = norm;
  kernels.adamw = adamw;
  kernels.rounds_vectors = true;
  return kernels;
}

}  // namespace
}  // namespace gpu

const Kernels& gpu_kernels() {
  static const Kernels kernels = gpu::set_up();
  return kernels;
}

}  // namespace kdlab
