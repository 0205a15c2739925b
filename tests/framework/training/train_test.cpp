#include "framework/training/train.h"

#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/training/optimiser.h"
#include "framework/training/plan.h"
#include "framework/training/schedule.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// The entity job, or the relation job with this labeller, on a part of the sample.
TrainingJob tiny_job(const std::string& labeller, const TempDir& results, const Compute& compute) {
  const TrainingConfig training{.steps = labeller == "pair-markers" ? 450 : 120,
                                .evaluations = 3,
                                .batch_size = 8,
                                .learning_rate = 4e-3};
  Corpus corpus = load_corpus(bundled("sample"));
  corpus.training = split_sentences(corpus.training);
  corpus.training.resize(8);
  corpus.develop = corpus.training;
  const bool entities = labeller == "iob";
  const bool per_head = labeller == "per head";
  Config config{
      .entities = {.training = training},
      .relations = {.training = training, .keep_unrelated = 0.3, .per_head_layers = per_head ? 1 : 0}};
  (entities ? config.entities.labeller : config.relations.labeller) = per_head ? "pair-scorer" : labeller;
  return plan_labellers(config, corpus, fetch_encoder({.model = "tiny-random"}), compute, results.path())
      .at(entities ? 0 : 1);
}

TEST_CASE("a labeller learns, the same each time, and its saved model gives the recorded score") {
  const std::string name = GENERATE("iob", "pair-markers", "pair-scorer", "per head");
  CAPTURE(name);
  const Compute compute = set_up_compute({.threads = 2});
  const TempDir results;
  const TempDir again;
  const TrainingJob job = tiny_job(name, results, compute);
  const LabellerRecord record = train(job, compute);
  REQUIRE(record.finished);
  REQUIRE(record.curve.size() == 3);
  CHECK(record.curve[2].loss < 0.8 * record.curve[0].loss);
  const CurvePoint best = std::ranges::max(record.curve, {}, &CurvePoint::f1);  // the earliest of equals
  CHECK(record.chosen_step == best.step);
  CHECK(best.f1 >= 0.9);  // on the sentences that it was trained on

  Network loaded(read_model_card(job.folder / "model"), job.folder / "model", compute);
  loaded.prepare_prediction(compute.training);
  CHECK(score_on_develop(loaded, job).f1() == best.f1);

  const TrainingJob twin = tiny_job(name, again, compute);
  train(twin, compute);
  CHECK(sha256(read_file(job.folder / "model/model.safetensors")) ==
        sha256(read_file(twin.folder / "model/model.safetensors")));
}

TEST_CASE("a pair's scores depend neither on the other sentences of its batch nor on the entities' order") {
  const Compute compute = set_up_compute({.precision = "fp32", .threads = 1});
  const TempDir results;
  const TrainingJob job = tiny_job(GENERATE("pair-scorer", "per head"), results, compute);
  Network network(job.card, job.start, compute);
  network.prepare_prediction(Precision::fp32);
  const Examples examples = training_examples(network, job.training).examples;
  std::vector<Tensor> alone;
  for (Example example : examples) {
    std::ranges::reverse(example.spans);  // which reverses the order of the pairs too
    alone.push_back(network.probabilities({example}).flip(0));
  }
  CHECK(at::allclose(network.probabilities(examples), at::cat(alone), 1e-4, 1e-7));
}

TEST_CASE("threads with batches of their own give each example its own outputs, in order") {
  const Compute compute = set_up_compute({.precision = "fp32", .threads = GENERATE(2, 3)});
  const TempDir results;
  const TrainingJob job = tiny_job("iob", results, compute);
  Network network(job.card, job.start, compute);
  network.prepare_prediction(Precision::fp32);
  Examples examples =
      training_examples(network, split_sentences(load_corpus(bundled("sample")).training)).examples;
  for (Example& example : examples) example.pieces.resize(example.pieces.size() + 50, example.pieces[0]);
  examples[5].pieces.resize(2500, examples[5].pieces[0]);  // longer than two batches
  std::vector<Tensor> alone;
  for (const Example& example : examples) alone.push_back(network.probabilities({example}));
  CHECK(at::allclose(network.probabilities(examples), at::cat(alone), 1e-4, 1e-7));
  CHECK(network.probabilities({}).size(0) == 0);
}

TEST_CASE("reordered copies lengthen an epoch, and the per-head layers cannot be all") {
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  TrainingJob job = tiny_job("per head", results, compute);
  job.config = {.epochs = 1, .batch_size = 8, .reordered_copies = 2};
  CHECK(train(job, compute).steps == 3);
  job.card.settings["per_head_layers"] = 2;
  CHECK_THROWS_AS(Network(job.card, job.start, compute), InputError);
}

TEST_CASE("the loss is smoothed as stated, and masking touches training alone") {
  const Compute compute = set_up_compute({.precision = "fp32", .threads = 1});
  const TempDir results;
  const TrainingJob job = tiny_job("iob", results, compute);
  const auto outputs = [&](const TrainingConfig& config) {
    at::manual_seed(1);
    Network network(job.card, job.start, compute);
    const Example example = training_examples(network, job.training).examples.at(0);
    network.open({example}, config);
    network.prepare_training(0);
    const auto loss = network.loss({&example}).item<double>();
    network.prepare_prediction(Precision::fp32);
    return std::pair(loss, network.probabilities({example}));
  };
  const auto [loss, probabilities] = outputs({});
  const double smoothed = 0.7 * loss - 0.3 * probabilities.log().mean().item<double>();
  CHECK(std::abs(outputs({.label_smoothing = 0.3}).first - smoothed) < 1e-5);
  const auto masked = outputs({.masking = 0.5});
  CHECK(masked.first != loss);
  CHECK(at::equal(masked.second, probabilities));
}

TEST_CASE("a training that scores 0 throughout keeps its first checkpoint") {
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  TrainingJob job = tiny_job("iob", results, compute);
  job.config.steps = 6;
  job.develop = {{.text = U"nothing here"}};
  CHECK(train(job, compute).chosen_step == 2);
  Documents sentences{{.text = std::u32string(3000, '.')}, {}};  // far more pieces than the encoder takes
  CHECK_NOTHROW(load_model(job.folder / "model", compute)->annotate(sentences, {}));
}

TEST_CASE("training stops once it is out of patience, and keeps the best checkpoint") {
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  TrainingJob job = tiny_job("iob", results, compute);
  job.config.steps = job.config.evaluations = 10;
  job.config.patience = 3;
  job.develop = {{.text = U"nothing here"}};
  const LabellerRecord record = train(job, compute);
  CHECK(record.finished);
  CHECK(record.curve.size() == 4);
  CHECK(record.chosen_step == 1);
}

TEST_CASE("layer_decay lowers the rate once for each layer above") {
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  const TrainingJob job = tiny_job("iob", results, compute);
  Network network(job.card, job.start, compute);
  for (const Parameter* parameter :
       network.open(training_examples(network, job.training).examples, {.layer_decay = 0.5})) {
    const std::string& name = parameter->name;
    CAPTURE(name);
    const bool in_lower_layer = name.find("layer.0.") != name.npos;  // of two
    CHECK(parameter->rate_factor == (name.starts_with("embeddings") ? 0.25 : in_lower_layer ? 0.5 : 1));
  }
}

TEST_CASE("frozen layers stay, an empty batch adds nothing, and a NaN never reaches the weights") {
  const Compute compute = set_up_compute({.device = "cpu", .threads = 1});
  const TempDir results;
  TrainingJob job = tiny_job("iob", results, compute);
  job.config.frozen_layers = 1;
  Network network(job.card, job.start, compute);
  const Examples examples = training_examples(network, job.training).examples;
  Optimiser optimiser(network.open(examples, job.config), job.config, compute);
  network.prepare_training(0.1);
  for (const auto& [name, tensor] : optimiser.weights()) {
    CHECK((name.starts_with("encoder.layer.1.") || name.starts_with("classifier.")));
  }
  const Tensor weight = optimiser.weights().at("encoder.layer.1.output.dense.weight");
  const Tensor before = weight.clone();
  optimiser.step(network.loss({}), 1, 1);
  CHECK_FALSE(optimiser.diverged());
  optimiser.step(network.loss({examples.data()}) * NAN, 2, 1);
  CHECK(optimiser.diverged());
  CHECK(weight.equal(before));
}

TEST_CASE("each epoch has every related example and a fresh share of the others") {
  Examples examples(110, {.optional = true});
  for (int i = 0; i < 10; ++i) examples[i].optional = false;
  Schedule schedule({.epochs = 2, .evaluations = 3, .batch_size = 7, .warmup = 0.2}, examples, 0.2, 1);
  REQUIRE(schedule.steps() == 10);
  std::array<std::set<const Example*>, 2> epochs;
  std::vector<int> evaluated;
  for (int step = 9; step >= 0; --step) {
    for (const Example* example : schedule.batch(step)) CHECK(epochs.at(step / 5).insert(example).second);
    if (schedule.evaluates_after(step + 1)) evaluated.push_back(step + 1);
  }
  for (const auto& epoch : epochs) {
    CHECK(epoch.size() == 30);
    CHECK(std::ranges::count(epoch, false, &Example::optional) == 10);
  }
  CHECK(epochs[0] != epochs[1]);
  CHECK(evaluated == std::vector{10, 7, 4});
  CHECK(std::vector{schedule.rate_share(1), schedule.rate_share(2), schedule.rate_share(8)} ==
        std::vector{0.5, 1.0, 0.25});
}

TEST_CASE("the joint model reads the lines of the challenge's layout one at a time") {
  Corpus corpus = load_corpus(bundled("sample"));
  const auto window = [&] {
    return window_of(plan_labellers({.is_joint = true}, corpus, {}, {}, "")[0].card);
  };
  CHECK(window() == 0);
  corpus.sets.front().official_layout = false;
  CHECK(window() > 0);
}

TEST_CASE("a labeller's id follows what determines it, and nothing else") {
  const Corpus corpus = load_corpus(bundled("sample"));
  const auto changed = [&](const std::function<void(Config&)>& edit) {
    Config config;
    const auto before = plan_labellers(config, corpus, {}, {}, "");
    edit(config);
    const auto after = plan_labellers(config, corpus, {}, {}, "");
    return std::pair(before[0].record.id != after[0].record.id, before[1].record.id != after[1].record.id);
  };
  CHECK(changed([](Config& c) { c.seed = 2; }) == std::pair(true, true));
  CHECK(changed([](Config& c) { c.train_on_develop = true; }) == std::pair(true, true));
  CHECK(changed([](Config& c) { c.entities.training.dropout = 0; }) == std::pair(true, false));
  CHECK(changed([](Config& c) { c.relations.keep_unrelated = 0.5; }) == std::pair(false, true));
  CHECK(changed([](Config& c) { c.relations.start_from_entities = true; }) == std::pair(false, true));
  CHECK(changed([](Config& c) { c.relations.none_bias_given = 1; }) == std::pair(false, false));

  const auto id = [](const Corpus& data, const Compute& compute) {
    return plan_labellers({.entities = {.training = {.reordered_copies = 1}}}, data, {}, compute, "")[0]
        .record.id;
  };
  const auto relations_id = [](const DataConfig& data) {
    return plan_labellers({}, load_corpus(bundled("sample"), data), {}, {}, "")[1].record.id;
  };
  CHECK(relations_id({.symmetric = {"is-a"}}) != relations_id({}));
  const auto bracket_id = [&](const std::vector<Span>& tokens) {
    Corpus data = corpus;
    data.training = {{.text = U"-LRB- a", .sentences = {{{0, 7}}}, .tokens = tokens}};
    return plan_labellers({.entities = {.training = {.words = WordSplit::whitespace}}}, data, {}, {}, "")[0]
        .record.id;
  };
  CHECK(bracket_id({{0, 5}, {6, 7}}) != bracket_id({}));
  Corpus renamed = corpus;
  renamed.training.front().language = "es";
  CHECK(id(renamed, {}) != id(corpus, {}));
  CHECK(id(corpus, {.device = at::kCUDA}) != id(corpus, {}));
}

}  // namespace
}  // namespace kdlab::test
