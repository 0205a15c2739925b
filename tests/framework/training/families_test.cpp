// Every head on every family of encoders, each with its own kind of tokenizer.

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "datasets/corpus.h"
#include "datasets/io/files.h"
#include "framework/models/neural_model.h"
#include "framework/training/optimiser.h"
#include "framework/training/plan.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// Makes `folder` a small encoder without weights, and returns the folder in which Transformers saved its
/// like.
std::filesystem::path write_each_family(const TempDir& folder) {
  const auto [family, tokenizer] =
      GENERATE(table<std::string, std::string>({{"bert", "bert-vocab"},
                                                {"xlm-roberta", "xlm-roberta-saved"},
                                                {"roberta", "roberta-merges"},
                                                {"camembert", "camembert-spm"},
                                                {"distilbert", "distilbert-vocab"},
                                                {"electra", "electra-saved"},
                                                {"modernbert", "modernbert"},
                                                {"deberta-v2", "deberta-spm"}}));
  std::filesystem::copy(source_path("tests/references/tokenizers") / tokenizer, folder.path());
  auto saved = source_path("tests/references/small-" + family);
  auto config = nlohmann::json::parse(read_file(saved / "config.json"));
  config["vocab_size"] = 1000;
  folder.write("config.json", config.dump());
  return saved;
}

TEST_CASE("every head trains on every family, and its saved model predicts the same") {
  const TempDir start;
  const auto saved_by_transformers = write_each_family(start);
  const auto [labeller, per_head_layers] = GENERATE(table<std::string, int>(
      {{"iob", 0}, {"pair-markers", 0}, {"pair-scorer", 0}, {"pair-scorer", 1}, {"joint", 1}}));
  // As on a CPU without bf16, and as on a GPU.
  const bool tuned = GENERATE(true, false);
  const Compute compute = tuned ? Compute() : Compute{.kernels = &gpu_kernels(), .training = Precision::bf16};
  CAPTURE(saved_by_transformers, labeller, per_head_layers, tuned);
  at::set_num_threads(1);
  at::manual_seed(1);

  static const Corpus corpus = [] {
    Corpus sample = load_corpus(bundled("sample"));
    sample.training = split_sentences(sample.training);
    sample.training.resize(2);
    sample.develop = sample.training;
    return sample;
  }();
  const bool finds_entities = labeller == "iob" || labeller == "joint";
  const Config models{.relations = {.labeller = finds_entities ? "pair-scorer" : labeller,
                                    .per_head_layers = per_head_layers},
                      .is_joint = labeller == "joint",
                      .joint = {.per_head_layers = per_head_layers}};
  const ModelCard card =
      plan_labellers(models, corpus, {}, compute, start.path()).at(finds_entities ? 0 : 1).card;
  Network network(card, EncoderFiles{.folder = start.path(), .random = true}, compute);
  Examples examples = training_examples(network, corpus.training).examples;
  examples.resize(std::min<std::size_t>(examples.size(), 3));
  std::vector<const Example*> batch;
  for (const Example& example : examples) batch.push_back(&example);
  const TrainingConfig config{.learning_rate = 2e-2};
  Optimiser optimiser(network.open(examples, config), config, compute);
  network.prepare_training(0.1);
  std::vector<double> losses;
  for (int step = 1; step <= 12; ++step) {
    const Tensor loss = network.loss(batch);
    losses.push_back(loss.item<double>());
    optimiser.step(loss, step, 1);
  }
  CHECK(losses.back() < 0.8 * losses.front());

  const TempDir model;
  network.save(model.path());
  Network loaded(read_model_card(model.path()), model.path(), compute);
  for (Network* each : {&network, &loaded})
    each->prepare_prediction(tuned ? Precision::int8 : Precision::bf16);
  CHECK(loaded.probabilities(examples).equal(network.probabilities(examples)));

  if (labeller == "iob" && std::filesystem::exists(saved_by_transformers / "model.safetensors")) {
    const auto names = [](const std::filesystem::path& folder) {
      std::set<std::string> all;
      for (const auto& [name, tensor] : read_safetensors(folder / "model.safetensors")) all.insert(name);
      return all;
    };
    CHECK(names(model.path()) == names(saved_by_transformers));
  }
}

}  // namespace
}  // namespace kdlab::test
