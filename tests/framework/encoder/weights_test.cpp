#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/encoder/encoder.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("safetensors are read back whole, and every truncation is refused") {
  const TempDir folder;
  const TensorMap tensors{
      {"a", at::randn({3, 5}).t()}, {"scalar", at::randn({})}, {"none", at::zeros({0, 4})}};
  write_safetensors(folder / "whole", tensors);
  const TensorMap read = read_safetensors(folder / "whole");
  for (const auto& [name, tensor] : tensors) CHECK(read.at(name).equal(tensor));

  const std::string bytes = read_file(folder / "whole");
  read.at("a").zero_();
  CHECK(read_file(folder / "whole") == bytes);
  for (std::size_t size = 0; size < bytes.size(); size += 13) {
    CHECK_THROWS_AS(read_safetensors(folder.write("part", bytes.substr(0, size))), InputError);
  }
  std::string reshaped = bytes;
  reshaped.replace(reshaped.find("[5,3]"), 5, "[5,4]");
  CHECK_THROWS_WITH(read_safetensors(folder.write("part", reshaped)), ContainsSubstring("shape of tensor a"));
}

TEST_CASE("a missing or misshapen tensor, and another architecture, are refused by name") {
  const TempDir folder;
  const Architecture architecture = read_architecture(bundled("tiny-random"));
  TensorMap weights = random_weights(architecture);
  const std::string name = "encoder.layer.1.output.dense.bias";
  weights[name] = at::zeros({3});
  write_safetensors(folder / "model.safetensors", weights);
  CHECK_THROWS_WITH(read_weights(folder.path(), architecture),
                    ContainsSubstring(name + " has the shape [3]"));
  weights.erase(name);
  write_safetensors(folder / "model.safetensors", weights);
  CHECK_THROWS_WITH(read_weights(folder.path(), architecture), ContainsSubstring("lacks the tensor " + name));
  folder.write("config.json", R"({"model_type": "deberta-v2"})");
  CHECK_THROWS_WITH(read_architecture(folder.path()), ContainsSubstring("'deberta-v2' is not supported"));
}

TEST_CASE("finishing the top layers that a pass left out gives the whole pass") {
  const Architecture architecture = read_architecture(bundled("tiny-random"));
  Encoder encoder(architecture, random_weights(architecture), {});
  encoder.prepare_prediction(Precision::fp32);
  const Batch batch{.ids = {5, 6, 7, 8, 9}, .packing = {{0, 3, 5}}, .rows = {0, 1, 2, 3, 4}};
  const Tensor lower = encoder.forward(batch, 1);
  CHECK_FALSE(at::allclose(lower, encoder.forward(batch), 1e-4, 1e-5));
  CHECK(at::allclose(encoder.finish(lower, batch.packing, 1), encoder.forward(batch), 1e-4, 1e-5));
}

/// The states of a small batch and the gradients of all parameters, on the host.
std::vector<Tensor> states_and_gradients(const Compute& compute) {
  at::manual_seed(1);
  const Architecture architecture = read_architecture(bundled("tiny-random"));
  Encoder encoder(architecture, random_weights(architecture), compute);
  encoder.words().open({5, 6, 7}, at::zeros({0, architecture.width}));
  encoder.prepare_training(0);
  const Tensor states =
      encoder.forward({.ids = {5, 6, 7, 8, 5, 9, 6}, .packing = {{0, 5, 7}}, .rows = {1, 4, 6}});
  states.sin().sum().backward();
  std::vector<Tensor> results{states.cpu()};
  for (const Parameter* parameter : encoder.parameters()) results.push_back(parameter->working.grad().cpu());
  return results;
}

void check_against_tuned(const Compute& compute) {
  const auto expected = states_and_gradients({});
  const auto found = states_and_gradients(compute);
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK((found[i] - expected[i]).norm().item<double>() < 1e-3 * expected[i].norm().item<double>());
  }
}

TEST_CASE("the encoder on the plain kernels agrees with the tuned ones") {
  check_against_tuned({.kernels = &plain_kernels()});
}

TEST_CASE("the encoder on CUDA agrees with the CPU") {
  if (!at::hasCUDA()) SKIP("needs a GPU and tools/setup --cuda");
  check_against_tuned(set_up_compute({.device = "cuda", .precision = "fp32"}));
}

}  // namespace
}  // namespace kdlab::test
