#include "framework/training/optimiser.h"

#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "framework/encoder/encoder.h"

namespace kdlab::test {
namespace {

TEST_CASE("each parameter gets its own rate, and only matrices decay") {
  const Compute compute{.kernels = GENERATE(&tuned_kernels(), &plain_kernels(), &gpu_kernels())};
  std::vector<Parameter> parameters{{.value = at::ones({3})},
                                    {.value = at::ones({3}), .rate_factor = 0.5},
                                    {.value = at::ones({3}), .pretrained = false, .rate_factor = 0.5},
                                    {.value = at::ones({3, 2})},
                                    {.value = at::ones({3, 2}), .rate_factor = 0.5}};
  std::vector<Parameter*> all;
  Tensor loss = at::zeros({});
  for (Parameter& parameter : parameters) {
    make_working(parameter, parameter.value.dim() > 1 ? at::kBFloat16 : at::kFloat);
    all.push_back(&parameter);
    loss = loss + parameter.working.sum();
  }
  Optimiser(all, {.learning_rate = 0.2, .head_rate_factor = 4, .weight_decay = 1}, compute)
      .step(loss, /*number=*/1, /*rate_share=*/0.5);

  // AdamW's first step is as long as the rate, and here the decay is as long again.
  const std::vector expected{0.9, 0.95, 0.8, 0.8, 0.9};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    CAPTURE(i);
    CHECK((parameters[i].value - expected[i]).abs().max().item<double>() < 1e-5);
    CHECK(parameters[i].working.equal(parameters[i].value.to(parameters[i].working.dtype())));
  }
}

}  // namespace
}  // namespace kdlab::test
