#include "tools/gpu/compare.h"

#include <ATen/ATen.h>
#include <c10/core/Event.h>
#include <c10/core/GradMode.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <algorithm>
#include <array>
#include <format>
#include <iostream>
#include <random>

#include "framework/training/optimiser.h"
#include "tools/gpu/random_network.h"

namespace kdlab {
namespace {

constexpr EncoderSizes small_sizes{
    .vocabulary = 300, .layers = 3, .width = 128, .heads = 2, .inner_width = 256, .window = 8, .buckets = 16};

/// With the usual epsilon, AdamW would take a full step on a gradient that is nothing but rounding.
const TrainingConfig compared_training{
    .learning_rate = 1e-3, .head_rate_factor = 3, .epsilon = 1e-3, .weight_decay = 0.1, .clip_norm = 0.5};

/// One family with one head: its weights, and three batches.
class Trial {
 public:
  Trial(const EncoderFamily& family, HeadKind head)
      : architecture_(architecture_of(family, small_sizes)), head_(head) {
    if (!family.names.embedding_projection.empty()) architecture_.embedding_width /= 2;
    // Wider than a new model's weights, with which attention is nearly uniform and so hides its mistakes.
    at::manual_seed(1);
    for (const auto& [name, tensor] : random_weights(architecture_)) {
      weights_[name] = tensor + at::randn_like(tensor) * 0.07;
    }
    // The first batch has sequences of several of FlashAttention's blocks. On a GPU the last has over 3,072
    // rows, from where on libtorch sums the gradients of embeddings in another way.
    add_batch({4, 31, 600, 17, 130, 62});
    add_batch({9, 25, 14, 40, 22, 7});
    add_batch(std::vector(at::hasCUDA() ? 120 : 4, 27));
  }

  /// A new network, the same each time. Half of the vocabulary is trained.
  RandomNetwork network(const Compute& compute) const {
    TensorMap copy;
    for (const auto& [name, tensor] : weights_) copy[name] = tensor.clone();
    at::manual_seed(2);
    return {architecture_, copy, head_, small_sizes.vocabulary / 2, compute};
  }

  std::vector<const Example*> batch(int index) const {
    return batches_of(batches_[index], std::ssize(batches_[index])).front();
  }

  /// Takes a step on each batch, and returns the losses.
  Tensor train(RandomNetwork& network, const Compute& compute, double dropout, int seed) const {
    Optimiser optimiser(network.parameters(), compared_training, compute);
    network.prepare_training(dropout);
    std::vector<Tensor> losses;
    for (int step = 0; step < std::ssize(batches_); ++step) {
      at::manual_seed(seed + step);
      losses.push_back(network.loss(batch(step)));
      optimiser.step(losses.back(), step + 1, 1);
    }
    return at::stack(losses);
  }

 private:
  void add_batch(const std::vector<int>& lengths) {
    Examples& batch = batches_.emplace_back();
    for (const int length : lengths) {
      std::vector<int> pieces(length);
      for (int& piece : pieces) piece = random_() % small_sizes.vocabulary;
      batch.push_back(example_of(pieces, head_));
    }
  }

  Architecture architecture_;
  HeadKind head_;
  TensorMap weights_;
  std::vector<Examples> batches_;
  std::mt19937 random_;
};

using Tensors = std::vector<Tensor>;

Tensor host_copy(const Tensor& tensor) { return tensor.detach().to(at::kCPU, at::kFloat).clone(); }

Tensors values_of(RandomNetwork& network) {
  Tensors values;
  for (const Parameter* parameter : network.parameters()) values.push_back(host_copy(parameter->value));
  return values;
}

/// What is compared, in the order of the table's columns: the states and each parameter's gradient on the
/// first batch; then the losses of training, each parameter's change, and the probabilities that it predicts
/// afterwards.
std::vector<Tensors> results_of(const Trial& trial, const Compute& compute) {
  RandomNetwork network = trial.network(compute);
  const std::vector<const Example*> first = trial.batch(0);
  network.prepare_training(/*dropout=*/0);
  const Encoded encoded = network.encode(first);
  network.loss(encoded, /*smoothing=*/0.1).backward();
  Tensors gradients;
  for (Parameter* parameter : network.parameters()) {
    gradients.push_back(host_copy(parameter->working.grad()));
    parameter->working.mutable_grad().reset();
  }

  const Tensors before = values_of(network);
  const Tensor losses = trial.train(network, compute, /*dropout=*/0, /*seed=*/1);
  const Tensors changes = at::_foreach_sub(values_of(network), before);

  network.prepare_prediction();
  const c10::NoGradGuard no_grad;
  const Tensor probabilities = network.logits(network.encode(first)).softmax(1);
  return {{host_copy(encoded.states)}, gradients, {host_copy(losses)}, changes, {host_copy(probabilities)}};
}

/// The largest relative error of any one tensor, so that a small one cannot hide among the large. NaN stays
/// NaN.
double largest_error(const Tensors& found, const Tensors& expected) {
  Tensors errors;
  for (std::size_t i = 0; i < found.size(); ++i)
    errors.push_back((found[i] - expected[i]).norm() / expected[i].norm());
  return at::stack(errors).max().item<double>();
}

/// Whether training with dropout ends with the same weights from the same seed, and with others from another.
bool seed_decides(const Trial& trial, const Compute& compute) {
  const auto train = [&](int seed) {
    RandomNetwork network = trial.network(compute);
    trial.train(network, compute, /*dropout=*/0.1, seed);
    return values_of(network);
  };
  const Tensors first = train(1);
  const auto same = [&](const Tensors& other) {
    return std::ranges::equal(first, other, [](const Tensor& a, const Tensor& b) { return a.equal(b); });
  };
  return same(train(1)) && !same(train(2));
}

/// Whether the host gets through a step while the GPU is still busy with earlier work.
bool step_never_waits(const Trial& trial, const Compute& compute) {
  RandomNetwork network = trial.network(compute);
  Optimiser optimiser(network.parameters(), compared_training, compute);
  network.prepare_training(/*dropout=*/0.1);
  const c10::Stream stream = c10::impl::VirtualGuardImpl(at::kCUDA).getStream(compute.device);
  const auto step = [&] { optimiser.step(network.loss(trial.batch(1)), 1, 1); };
  step();  // loading kernels and allocating memory may wait
  stream.synchronize();

  const Tensor matrix = at::ones({8192, 8192}, compute.device);
  for (int i = 0; i < 8; ++i) at::mm(matrix, matrix);
  c10::Event earlier_work(at::kCUDA);
  earlier_work.record(stream);
  step();
  const bool ahead = !earlier_work.query();
  stream.synchronize();
  return ahead;
}

/// Attention is linear in its values. So the sum of values times their gradient is that of the output times
/// its gradient, but only if the backward pass drops the weights that the forward pass dropped.
double attention_dropout_error(const Compute& compute, int window) {
  at::manual_seed(3);
  const Packing packing{{0, 5, 205, 236}};
  const Tensor qkv =
      at::randn({236, 3 * 128}).to(compute.device, row_type(compute.training)).requires_grad_();
  const Tensor out =
      compute.kernels->attention(qkv, packing, {.heads = 2, .dropout = 0.3, .window = window}).to(at::kFloat);
  const Tensor sum = out.square().sum();
  (sum / 2).backward();  // the output's gradient is the output
  return ((qkv.to(at::kFloat) * qkv.grad()).chunk(3, 1)[2].sum() / sum - 1).abs().item<double>();
}

/// Prints cells, and counts those that fail.
class CheckTable {
 public:
  void error(double value, double limit) { cell(std::format("{:.1e}", value), value < limit); }
  void holds(bool fact) { cell(fact ? "yes" : "no", fact); }
  int failures() const { return failures_; }

 private:
  void cell(const std::string& text, bool passed) {
    std::cout << std::format("{:>14}", passed ? text : "FAIL " + text);
    failures_ += passed ? 0 : 1;
  }

  int failures_ = 0;
};

}  // namespace

int compare_with_cpu(std::span<const EncoderFamily> families) {
  const Compute reference{.kernels = &plain_kernels()};
  const std::pair<const char*, Precision> precisions[]{{"fp32", Precision::fp32}, {"bf16", Precision::bf16}};
  CheckTable table;
  std::cout << std::format("{:24}", "Relative error");
  for (const char* column : {"states", "gradients", "losses", "updates", "predictions", "same seed"}) {
    std::cout << std::format("{:>14}", column);
  }
  std::cout << (at::hasCUDA() ? "   never waits\n" : "\n");

  for (const EncoderFamily& family : families) {
    for (const HeadKind head : {HeadKind::tags, HeadKind::pairs, HeadKind::spans}) {
      const Trial trial(family, head);
      const std::vector<Tensors> expected = results_of(trial, reference);
      for (const auto& [name, precision] : precisions) {
        const Compute compute = compute_under_test(precision);
        std::cout << std::format("{:13}{:7}{}", family.model_type,
                                 std::array{"tags", "pairs", "spans"}[static_cast<int>(head)], name);
        const std::vector<Tensors> found = results_of(trial, compute);
        for (std::size_t i = 0; i < found.size(); ++i) {
          table.error(largest_error(found[i], expected[i]), precision == Precision::fp32 ? 1e-3 : 0.1);
        }
        table.holds(seed_decides(trial, compute));
        if (compute.device.is_cuda()) table.holds(step_never_waits(trial, compute));
        std::cout << '\n' << std::flush;
      }
    }
  }
  for (const auto& [name, precision] : precisions) {
    std::cout << std::format("{:20}{}{:14}", "attention dropout", name, "");
    const Compute compute = compute_under_test(precision);
    table.error(
        attention_dropout_error(compute, /*window=*/0) + attention_dropout_error(compute, /*window=*/8),
        0.01);
    std::cout << '\n';
  }
  return table.failures();
}

}  // namespace kdlab
