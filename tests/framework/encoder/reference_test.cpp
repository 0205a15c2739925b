#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "framework/encoder/encoder.h"
#include "tests/support/encoders.h"
#include "tests/support/references.h"

namespace kdlab::test {
namespace {

TEST_CASE("in fp32, hidden states match Transformers'") {
  const std::string model = GENERATE(as<std::string>(), xlm_roberta, multilingual_bert);
  const bool tuned = GENERATE(true, false);
  const std::filesystem::path folder = cached_encoder(model);
  const nlohmann::json reference = read_reference("hidden_states", model);

  // Transformers saw each sequence alone; here they share a batch.
  Batch batch;
  std::vector<float> expected;
  for (const nlohmann::json& sequence : reference["sequences"]) {
    const int start = std::ssize(batch.ids);
    for (const int id : sequence["ids"]) batch.ids.push_back(id);
    batch.packing.starts.push_back(std::ssize(batch.ids));
    for (int row = start; row < batch.ids.size(); row += sequence["row_step"].get<int>())
      batch.rows.push_back(row);
    for (const float state : sequence["states"]) expected.push_back(state);
  }

  const Architecture architecture = read_architecture(folder);
  Encoder encoder(architecture, read_weights(folder, architecture),
                  {.kernels = tuned ? &tuned_kernels() : &plain_kernels()});
  encoder.prepare_prediction(Precision::fp32);
  const c10::NoGradGuard no_grad;
  const Tensor states =
      encoder.forward(batch).slice(1, 0, architecture.width, reference["column_step"].get<int>());
  const Tensor wanted = at::tensor(expected).view_as(states);
  CAPTURE(model, tuned);
  CHECK(((states - wanted).norm(2, 1) / wanted.norm(2, 1)).max().item<double>() < 1e-4);
}

}  // namespace
}  // namespace kdlab::test
