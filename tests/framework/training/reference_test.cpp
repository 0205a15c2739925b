#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "framework/models/network.h"
#include "framework/training/optimiser.h"
#include "framework/training/schedule.h"
#include "tests/support/encoders.h"
#include "tests/support/references.h"

namespace kdlab::test {
namespace {

TEST_CASE("in fp32 without dropout, training follows Transformers' loss curve") {
  const EncoderFiles start{cached_encoder(xlm_roberta)};
  const nlohmann::json reference = read_reference("losses", xlm_roberta);
  const std::vector<double> losses = reference["losses"];
  Examples examples;
  for (const nlohmann::json& batch : reference["batches"]) {
    for (const nlohmann::json& e : batch) examples.push_back({e["pieces"], e["reads"], e["labels"]});
  }

  const Compute compute = set_up_compute({.device = "cpu", .precision = "fp32"});
  const TrainingConfig config{.steps = static_cast<int>(losses.size()), .batch_size = 2};
  Network network({.labeller = "iob", .types = {"A", "B", "C", "D"}}, start, compute);
  Optimiser optimiser(network.open(examples, config), config, compute);
  const Tensor head = optimiser.weights().at("classifier.weight");
  head.copy_(0.02 * at::arange(head.numel()).sin().view_as(head));
  network.prepare_training(0);

  const Schedule schedule(config, examples, 1, 1);
  for (int step = 0; step < config.steps; ++step) {
    const Example* first = &examples[step * config.batch_size % examples.size()];
    const Tensor loss = network.loss({first, first + 1});
    optimiser.step(loss, step + 1, schedule.rate_share(step));
    CAPTURE(step);
    CHECK_THAT(loss.item<double>(), Catch::Matchers::WithinRel(losses[step], 1e-3));
  }
}

}  // namespace
}  // namespace kdlab::test
