// What must hold for every family.

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/framework/encoder/small_encoders.h"

namespace kdlab::test {
namespace {

const Batch three_sequences{.ids = {5, 6, 7, 8, 5, 9, 6, 11, 12, 13, 7, 14, 15, 16, 5},
                            .packing = {{0, 11, 12, 15}},
                            .rows = {0, 1, 4, 6, 10, 11, 14}};

double relative_error(const Tensor& found, const Tensor& expected) {
  return ((found.to(at::kFloat) - expected).norm() / expected.norm()).item<double>();
}

/// The states of a small batch, and the gradients of all parameters in one vector, on the host.
std::vector<Tensor> states_and_gradients(const std::filesystem::path& folder, const Compute& compute,
                                         double dropout = 0) {
  at::manual_seed(1);
  Encoder encoder = load_encoder(folder, compute);
  encoder.words().open({5, 6, 7}, at::zeros({0, encoder.architecture().embedding_width}));
  encoder.prepare_training(dropout);
  const Tensor states = encoder.forward(three_sequences).to(at::kFloat);
  (states * at::arange(states.numel(), states.options()).sin().view_as(states)).sum().backward();
  std::vector<Tensor> gradients;
  for (const Parameter* parameter : encoder.parameters()) {
    gradients.push_back(parameter->working.grad().to(at::kCPU, at::kFloat).flatten());
  }
  return {states.detach().cpu(), at::cat(gradients)};
}

void check_agree(const std::vector<Tensor>& found, const std::vector<Tensor>& expected, double tolerance) {
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(relative_error(found[i], expected[i]) < tolerance);
}

TEST_CASE("the encoder on the plain kernels agrees with the tuned ones") {
  const auto folder = each_small_encoder();
  CAPTURE(folder);
  check_agree(states_and_gradients(folder, {.kernels = &plain_kernels()}), states_and_gradients(folder, {}),
              1e-4);
}

TEST_CASE("the encoder on CUDA agrees with the CPU") {
  if (!at::hasCUDA()) SKIP("needs a GPU and tools/setup --cuda");
  const auto folder = each_small_encoder();
  CAPTURE(folder);
  check_agree(states_and_gradients(folder, set_up_compute({.device = "cuda", .precision = "fp32"})),
              states_and_gradients(folder, {}), 1e-3);
}

TEST_CASE("training in bf16 stays near fp32, with dropout too") {
  const auto folder = each_small_encoder();
  const bool tuned = GENERATE(true, false);
  const double dropout = GENERATE(0.0, 0.2);
  CAPTURE(folder, tuned, dropout);
  const Kernels* kernels = tuned ? &tuned_kernels() : &gpu_kernels();
  const auto exact = states_and_gradients(folder, {.kernels = kernels}, dropout);
  const auto rounded =
      states_and_gradients(folder, {.kernels = kernels, .training = Precision::bf16}, dropout);
  check_agree(rounded, exact, 0.1);
  CHECK(relative_error(rounded[0], exact[0]) > 1e-4);
  if (dropout > 0)
    CHECK(relative_error(exact[0], states_and_gradients(folder, {.kernels = kernels})[0]) > 0.1);
}

TEST_CASE("training in int16 is nearer to fp32 than bf16 is") {
  const auto folder = each_small_encoder();
  CAPTURE(folder);
  const auto exact = states_and_gradients(folder, {}, 0.2);
  const auto int16 = states_and_gradients(folder, {.training = Precision::int16}, 0.2);
  const auto bf16 = states_and_gradients(folder, {.training = Precision::bf16}, 0.2);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    CHECK(relative_error(int16[i], exact[i]) > 1e-6);
    CHECK(relative_error(int16[i], exact[i]) < relative_error(bf16[i], exact[i]) / 10);
  }
}

TEST_CASE("prediction in bf16 and int8 stays near fp32") {
  const auto folder = each_small_encoder();
  const Precision precision = GENERATE(Precision::bf16, Precision::int8);
  CAPTURE(folder, precision);
  Encoder encoder = load_encoder(folder);
  const c10::NoGradGuard no_grad;
  encoder.prepare_prediction(Precision::fp32);
  const Tensor exact = encoder.forward(three_sequences);
  encoder.prepare_prediction(precision);
  const double error = relative_error(encoder.forward(three_sequences), exact);
  CHECK(error < 0.1);
  CHECK(error > 1e-4);
}

TEST_CASE("the top layers finish a pass, and take their rows as a set") {
  const auto folder = each_small_encoder();
  CAPTURE(folder);
  Encoder encoder = load_encoder(folder);
  const int top = encoder.architecture().layers - 1;
  encoder.prepare_prediction(Precision::fp32);
  const c10::NoGradGuard no_grad;
  // Where attention itself uses positions, only a sequence of one token is the same as its set.
  const PositionKind kind = encoder.architecture().position_kind;
  const bool alone = kind == PositionKind::relative || kind == PositionKind::rotary;
  const Batch batch{
      .ids = {5, 6, 7}, .packing = alone ? Packing{{0, 1, 2, 3}} : Packing{{0, 2, 3}}, .rows = {0, 1, 2}};
  const Tensor lower = encoder.forward(batch, top);
  CHECK(relative_error(lower, encoder.forward(batch)) > 0.1);
  CHECK(relative_error(encoder.finish(lower, batch.packing, top), encoder.forward(batch)) < 1e-5);

  at::manual_seed(2);
  const Tensor rows = at::randn({20, encoder.architecture().width});
  const Tensor order = at::randperm(20);
  const Packing one_set{{0, 20}};
  CHECK(relative_error(encoder.finish(rows.index_select(0, order), one_set, top),
                       encoder.finish(rows, one_set, top).index_select(0, order)) < 1e-5);
}

TEST_CASE("freezing the lowest layers leaves the words, and all that is above them") {
  Encoder encoder = load_encoder(each_small_encoder());
  const TensorNames& names = encoder.architecture().names;
  encoder.freeze_below(1);
  for (const Parameter* parameter : encoder.parameters()) {
    const std::string& name = parameter->name;
    const bool above = name.starts_with(names.layer)
                           ? !name.starts_with(names.layer + "0.")
                           : name.starts_with("final_norm") || name.starts_with("head.");
    CAPTURE(name);
    CHECK(parameter->trained == (above || parameter == &encoder.words().parameter()));
  }
}

}  // namespace
}  // namespace kdlab::test
