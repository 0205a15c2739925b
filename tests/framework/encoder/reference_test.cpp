// Against what tools/references recorded of Transformers.

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <set>

#include "tests/framework/encoder/small_encoders.h"
#include "tests/support/encoders.h"
#include "tests/support/references.h"

namespace kdlab::test {
namespace {

/// The small encoders and these others, or else only the hub name or folder in KDLAB_TEST_ENCODER.
std::vector<std::string> encoders_to_check(std::vector<std::string> others = {}) {
  if (const char* chosen = std::getenv("KDLAB_TEST_ENCODER")) return {chosen};
  others.insert(others.begin(), small_encoders.begin(), small_encoders.end());
  return others;
}

std::filesystem::path folder_of_encoder(const std::string& model) {
  return std::filesystem::is_directory(reference_path(model)) ? reference_path(model) : cached_encoder(model);
}

TEST_CASE("in fp32, hidden states match Transformers'") {
  const std::string model = GENERATE(from_range(encoders_to_check({xlm_roberta, multilingual_bert})));
  const bool tuned = GENERATE(true, false);
  const std::filesystem::path folder = folder_of_encoder(model);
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

  Architecture architecture = read_architecture(folder);
  architecture.names.transform = architecture.names.transform_norm = "";  // they follow the hidden states
  CHECK(batch.packing.longest() == architecture.longest());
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

struct LabelledBatch {
  Batch batch;
  std::vector<int> labels;
};

LabelledBatch recorded_batch(const nlohmann::json& examples, int begin_id, int end_id) {
  LabelledBatch result;
  auto& [batch, labels] = result;
  for (const nlohmann::json& example : examples) {
    batch.ids.push_back(begin_id);
    for (const int position : example["reads"]) batch.rows.push_back(std::ssize(batch.ids) + position);
    for (const int id : example["pieces"]) batch.ids.push_back(id);
    batch.ids.push_back(end_id);
    batch.packing.starts.push_back(std::ssize(batch.ids));
    for (const int label : example["labels"]) labels.push_back(label);
  }
  return result;
}

/// The losses of a token classifier that is trained as in tools/references/losses.py.
std::vector<double> train_classifier(Encoder& encoder, const Compute& compute,
                                     const nlohmann::json& recorded) {
  std::vector<LabelledBatch> batches;
  std::set<int> ids;
  for (const nlohmann::json& examples : recorded["batches"]) {
    batches.push_back(recorded_batch(examples, recorded["begin_id"], recorded["end_id"]));
    ids.insert(batches.back().batch.ids.begin(), batches.back().batch.ids.end());
  }
  encoder.words().open({ids.begin(), ids.end()}, at::zeros({0, encoder.architecture().embedding_width}));
  encoder.prepare_training(0);
  constexpr int labels = 9;
  Parameter weight{.value =
                       0.02 * at::arange(labels * encoder.architecture().width).sin().view({labels, -1})};
  Parameter bias{.value = at::zeros({labels})};
  std::vector<Parameter*> parameters = encoder.parameters();
  for (Parameter* added : {&weight, &bias}) make_working(*parameters.emplace_back(added));
  std::vector<AdamSlot> slots;
  slots.reserve(parameters.size());
  for (Parameter* p : parameters) slots.push_back({p, at::zeros_like(p->value), at::zeros_like(p->value)});

  std::vector<double> losses;
  for (int step = 0, steps = std::ssize(recorded["losses"]); step < steps; ++step) {
    const auto& [batch, targets] = batches[step % batches.size()];
    const Tensor loss = at::cross_entropy_loss(
        at::linear(encoder.forward(batch), weight.working, bias.working), compute.indices(targets));
    loss.backward();
    losses.push_back(loss.item<double>());
    std::vector<Tensor> gradients(parameters.size());
    std::ranges::transform(parameters, gradients.begin(), [](Parameter* p) { return p->working.grad(); });
    const Tensor clipping = (1 / (compute.kernels->norm(gradients) + 1e-6)).clamp_max(1);
    const double rate = recorded["rate"].get<double>() * (steps - step) / steps;
    compute.kernels->adamw(slots, clipping, {rate, 0.9, 0.999, 1e-8, 0, step + 1});
    for (Parameter* parameter : parameters) parameter->working.mutable_grad().reset();
  }
  return losses;
}

TEST_CASE("in fp32 without dropout, each family follows Transformers' loss curve") {
  const std::string model = GENERATE(from_range(encoders_to_check()));
  const bool tuned = GENERATE(true, false);
  const Compute compute{.kernels = tuned ? &tuned_kernels() : &gpu_kernels()};
  Encoder encoder = load_encoder(folder_of_encoder(model), compute);
  const nlohmann::json reference = read_reference("losses", model);
  const Tensor found = at::tensor(train_classifier(encoder, compute, reference));
  const Tensor wanted = at::tensor(reference["losses"].get<std::vector<double>>());
  CAPTURE(model, tuned);
  CHECK((found / wanted - 1).abs().max().item<double>() < 1e-3);
}

}  // namespace
}  // namespace kdlab::test
