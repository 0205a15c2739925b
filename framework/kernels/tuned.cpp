// The tuned operations as autograd functions, over the SIMD loops and the matmuls.

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include <cmath>
#include <numeric>

#include "framework/kernels/matmul.h"
#include "framework/kernels/parallel.h"

namespace kdlab {
namespace tuned {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::Function;
using Tensors = torch::autograd::variable_list;

/// Draws a mask's seed, and keeps it for the backward pass.
void draw_dropout(AutogradContext* context, double rate) {
  context->saved_data["rate"] = rate;
  context->saved_data["seed"] = rate > 0 ? at::randint(int64_t{1} << 32, {}, at::kLong).item<int64_t>() : 0;
}

simd::Dropout dropout_of(AutogradContext* context) {
  return {static_cast<float>(context->saved_data["rate"].toDouble()),
          static_cast<uint32_t>(context->saved_data["seed"].toInt())};
}

/// A row of zeros for each block of the matrix to add to.
Tensor block_sums(const Tensor& matrix) { return at::zeros({count_blocks(matrix), matrix.size(1)}); }

template <auto matmul>
struct Linear : Function<Linear<matmul>> {
  static Tensor forward(AutogradContext* context, const Tensor& rows, const Tensor& weight,
                        const Tensor& bias) {
    context->save_for_backward({rows, weight});
    return matmul(rows, weight.t(), bias);
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor d_out = gradients[0].contiguous();
    Tensors result(3);
    if (context->needs_input_grad(2)) {
      const Tensor sums = block_sums(d_out);
      each_block(d_out, [&, &loops = loops_for(d_out)](int64_t block, simd::Rows rows) {
        loops.add_columns(rows, d_out.data_ptr(), sums.data_ptr<float>() + block * rows.width);
      });
      result[2] = sums.sum(0);
    }
    if (context->needs_input_grad(1)) result[1] = matmul(d_out.t(), saved[0], {});
    if (context->needs_input_grad(0)) result[0] = matmul(d_out, saved[1], {});
    return result;
  }
};

template <auto matmul>
Tensor linear(const Tensor& rows, const Tensor& weight, const Tensor& bias) {
  return Linear<matmul>::apply(rows, weight, bias);
}

template <bool gated>
struct Gelu : Function<Gelu<gated>> {
  static Tensor forward(AutogradContext* context, const Tensor& in) {
    context->save_for_backward({in});
    Tensor out = gated ? at::empty({in.size(0), in.size(1) / 2}, in.options()) : at::empty_like(in);
    each_block(out, [&, &loops = loops_for(in)](int64_t, simd::Rows rows) {
      (gated ? loops.gated_gelu : loops.gelu)(rows, in.data_ptr(), out.data_ptr());
    });
    return out;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensor in = context->get_saved_variables()[0];
    const Tensor d_out = gradients[0].contiguous();
    const Tensor d_in = at::empty_like(in);
    each_block(d_out, [&, &loops = loops_for(in)](int64_t, simd::Rows rows) {
      (gated ? loops.gated_gelu_backward : loops.gelu_backward)(rows, in.data_ptr(), d_out.data_ptr(),
                                                                d_in.data_ptr());
    });
    return {d_in};
  }
};

struct Attention : Function<Attention> {
  /// Calls body(head) for each head of each sequence. With `in_order`, one thread takes all the sequences of
  /// a head, one after another, so that they can add to the same memory.
  template <class Body>
  static void each_head(AutogradContext* context, const Tensor& qkv, bool in_order, const Body& body) {
    auto& saved = context->saved_data;
    const std::vector<int64_t> starts = saved["starts"].toIntVector();
    const std::vector<int64_t> distance_rows = saved["distance_rows"].toIntVector();
    const Tensor rotation = saved["rotation"].toTensor();
    const int heads = saved["heads"].toInt();
    const int width = qkv.size(1) / 3;
    const simd::Head common{
        .qkv = qkv.data_ptr(),
        .size = width / heads,
        .width = width,
        .dropout = dropout_of(context),
        .mask_width = std::max<int>(1024, saved["longest"].toInt()),
        .window = static_cast<int>(saved["window"].toInt()),
        .rotation = rotation.defined() ? rotation.const_data_ptr<float>() : nullptr,
        .distance_rows = distance_rows.empty() ? nullptr : &distance_rows[distance_rows.size() / 2],
        .first_distance_row = starts.back()};
    const int64_t sequences = std::ssize(starts) - 1;
    const int64_t groups = in_order ? 1 : sequences;
    // Sequences differ in length, so threads take the next one as they become free.
#pragma omp parallel for schedule(dynamic, groups > 1 ? heads / 2 + 1 : 1)
    for (int64_t task = 0; task < groups * heads; ++task) {
      simd::Head head = common;
      head.index = task % heads;
      for (int64_t sequence = task / heads; sequence < sequences; sequence += groups) {
        head.first_row = starts[sequence];
        head.length = starts[sequence + 1] - starts[sequence];
        body(head);
      }
    }
  }

  static Tensor forward(AutogradContext* context, const Tensor& qkv, const Packing& packing,
                        const AttentionOptions& options) {
    TORCH_CHECK(!options.rotation.defined() || options.rotation.size(0) >= packing.longest());
    TORCH_CHECK(options.distance_rows.empty() ||
                std::ssize(options.distance_rows) >= 2 * packing.longest() - 1);
    context->save_for_backward({qkv});
    auto& saved = context->saved_data;
    saved["starts"] = std::vector<int64_t>(packing.starts.begin(), packing.starts.end());
    saved["longest"] = packing.longest();
    saved["heads"] = options.heads;
    saved["window"] = options.window;
    saved["rotation"] = options.rotation;
    saved["distance_rows"] = options.distance_rows;
    draw_dropout(context, options.dropout);
    Tensor out = at::empty({packing.starts.back(), qkv.size(1) / 3}, qkv.options());
    each_head(context, qkv, /*in_order=*/false, [&, &loops = loops_for(qkv)](const simd::Head& head) {
      loops.attention(head, out.data_ptr());
    });
    return out;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensor qkv = context->get_saved_variables()[0];
    const Tensor d_out = gradients[0].contiguous();
    const Tensor d_qkv = at::empty_like(qkv);
    // With relative positions, every sequence adds to the gradient of the distances' rows.
    const Tensor d_distances = at::zeros({qkv.size(0) - d_out.size(0), qkv.size(1)});
    each_head(context, qkv, /*in_order=*/d_distances.numel() > 0,
              [&, &loops = loops_for(qkv)](const simd::Head& head) {
                loops.attention_backward(head, d_out.data_ptr(), d_qkv.data_ptr(),
                                         d_distances.data_ptr<float>());
              });
    d_qkv.slice(0, d_out.size(0)).copy_(d_distances);
    return {d_qkv, {}, {}};
  }
};

struct AddNorm : Function<AddNorm> {
  static simd::Norm describe(AutogradContext* context, const Tensors& inputs) {
    return {inputs[0].data_ptr(), inputs[1].data_ptr(), inputs[2].data_ptr<float>(),
            static_cast<float>(context->saved_data["epsilon"].toDouble()), dropout_of(context)};
  }

  static Tensor forward(AutogradContext* context, const Tensor& in, const Tensor& residual,
                        const Tensor& gain, const Tensor& bias, double epsilon, double dropout) {
    TORCH_CHECK(residual.is_contiguous() && residual.sizes() == in.sizes() && residual.dtype() == in.dtype());
    context->save_for_backward({in, residual, gain});
    context->saved_data["epsilon"] = epsilon;
    draw_dropout(context, dropout);
    const simd::Norm norm = describe(context, {in, residual, gain});
    Tensor out = at::empty_like(in);
    each_block(in, [&, &loops = loops_for(in)](int64_t, simd::Rows rows) {
      loops.add_norm(rows, norm, bias.data_ptr<float>(), out.data_ptr());
    });
    return out;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const simd::Norm norm = describe(context, context->get_saved_variables());
    const Tensor d_out = gradients[0].contiguous();
    const Tensor d_in = at::empty_like(d_out);
    const Tensor d_residual = at::empty_like(d_out);
    const Tensor d_gain = block_sums(d_out);
    const Tensor d_bias = block_sums(d_out);
    each_block(d_out, [&, &loops = loops_for(d_out)](int64_t block, simd::Rows rows) {
      loops.add_norm_backward(rows, norm, d_out.data_ptr(), d_in.data_ptr(), d_residual.data_ptr(),
                              d_gain.data_ptr<float>() + block * rows.width,
                              d_bias.data_ptr<float>() + block * rows.width);
    });
    return {d_in, d_residual, d_gain.sum(0), d_bias.sum(0), {}, {}};
  }
};

Tensor norm(const std::vector<Tensor>& tensors) {
  double total = 0;
  for (const Tensor& tensor : tensors) {
    std::vector<float> sums(count_blocks(tensor));
    each_block(tensor, [&, &loops = loops_for(tensor)](int64_t block, simd::Rows rows) {
      sums[block] = loops.sum_of_squares(rows, tensor.data_ptr());
    });
    total = std::accumulate(sums.begin(), sums.end(), total);
  }
  return at::scalar_tensor(std::sqrt(total));
}

void update(const AdamSlot& slot, const Tensor& scale, const AdamStep& step) {
  const Parameter& parameter = *slot.parameter;
  const Tensor& gradient = parameter.working.grad();
  const double correction = std::sqrt(1 - std::pow(step.beta2, step.number));
  const simd::Adam adam{
      .value = parameter.value.data_ptr<float>(),
      .mean = slot.mean.data_ptr<float>(),
      .square = slot.square.data_ptr<float>(),
      .gradient = gradient.data_ptr(),
      .working = parameter.working.data_ptr(),
      .scale = scale.item<float>(),
      .beta1 = static_cast<float>(step.beta1),
      .beta2 = static_cast<float>(step.beta2),
      .epsilon = static_cast<float>(step.epsilon * correction),
      .shrink = static_cast<float>(1 - step.rate * step.weight_decay),
      .rate = static_cast<float>(step.rate * correction / (1 - std::pow(step.beta1, step.number)))};
  each_block(gradient,
             [&, &loops = loops_for(gradient)](int64_t, simd::Rows rows) { loops.adamw(rows, adam); });
}

void adamw(std::span<const AdamSlot> slots, const Tensor& scale, const AdamStep& step) {
  for (const AdamSlot& slot : slots) update(slot, scale, step);
}

}  // namespace
}  // namespace tuned

const Kernels& tuned_kernels() {
  static const Kernels kernels{
      tuned::linear<tuned_matmul>,
      tuned_pack,
      [](const Tensor& rows) { return tuned::Gelu<false>::apply(rows); },
      [](const Tensor& rows) { return tuned::Gelu<true>::apply(rows); },
      [](const Tensor& qkv, const Packing& packing, const AttentionOptions& options) {
        return tuned::Attention::apply(qkv, packing, options);
      },
      [](const Tensor& rows, const Tensor& residual, const Tensor& gain, const Tensor& bias, double epsilon,
         double dropout) { return tuned::AddNorm::apply(rows, residual, gain, bias, epsilon, dropout); },
      tuned::norm,
      tuned::adamw,
      /*rounds_vectors=*/false,
      tuned::linear<int16_matmul>};
  return kernels;
}

}  // namespace kdlab
