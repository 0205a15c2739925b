#include "framework/training/last_stage.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/encoder/safetensors.h"
#include "framework/training/plan.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// Sentences of the sample: 24 to train on, and 4 others as develop.
Corpus small_corpus() {
  Corpus corpus = load_corpus(bundled("sample"));
  corpus.training = split_sentences(corpus.training);
  corpus.training.resize(24);
  corpus.develop = split_sentences(corpus.develop);
  corpus.develop.resize(4);
  return corpus;
}

Config two_stages(const std::string& labeller, int develop_epochs) {
  const TrainingConfig training{.steps = 20, .select = "last", .batch_size = 4, .learning_rate = 4e-3};
  return {
      .train_on_develop = true,
      .develop_epochs = develop_epochs,
      .entities = {.training = training},
      .relations = {.labeller = labeller == "pair-markers" ? labeller : "pair-scorer", .training = training},
      .is_joint = labeller == "joint",
      .joint = {.training = training, .per_head_layers = 1}};
}

/// The first and the last stage of this labeller.
std::pair<TrainingJob, TrainingJob> stages_of(const std::string& labeller, int epochs, const Corpus& corpus,
                                              const TempDir& results) {
  auto jobs = plan_labellers(two_stages(labeller, epochs), corpus, fetch_encoder({.model = "tiny-random"}),
                             {}, results.path());
  std::erase_if(jobs, [&](const TrainingJob& job) { return job.card.labeller != labeller; });
  REQUIRE(jobs.size() == 2);
  return {jobs[0], jobs[1]};
}

nlohmann::json json_of(const TrainingJob& job, const char* file) {
  auto json = nlohmann::json::parse(read_file(job.folder / "model" / file));
  auto& tokens = json["added_tokens"];
  std::sort(tokens.begin(), tokens.end());  // they carry their ids
  return json;
}

TEST_CASE("a last stage starts from all of the first's model") {
  const std::string labeller = GENERATE("iob", "pair-markers", "pair-scorer", "joint");
  CAPTURE(labeller);
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  auto [first, last] = stages_of(labeller, 1, small_corpus(), results);
  last.config.learning_rate = 1e-9;
  last.card.schema = first.card.schema;
  REQUIRE(train(first, compute).finished);
  REQUIRE(train(last, compute).finished);
  const TensorMap before = read_safetensors(first.folder / "model/model.safetensors");
  const TensorMap after = read_safetensors(last.folder / "model/model.safetensors");
  REQUIRE(before.size() == after.size());
  for (const auto& [name, tensor] : before) CHECK(at::allclose(tensor, after.at(name), 0, 1e-6));
  for (const char* file : {"config.json", "tokenizer.json", "labeller.json"})
    CHECK(json_of(first, file) == json_of(last, file));
}

TEST_CASE("a last stage learns develop, which the first never saw") {
  const Compute compute = set_up_compute({.threads = 1});
  const TempDir results;
  const auto [first, last] = stages_of("iob", 60, small_corpus(), results);
  CHECK(train(first, compute).curve.back().f1 < 0.6);
  CHECK(train(last, compute).curve.back().f1 > 0.9);
}

TEST_CASE("first stages are the labellers of a run that does not train on develop") {
  const Corpus corpus = small_corpus();
  const auto ids = [&](const Config& config) {
    std::vector<std::string> all;
    for (const TrainingJob& job : plan_labellers(config, corpus, {}, {}, "")) all.push_back(job.record.id);
    return all;
  };
  Config plain = two_stages("iob", 0);
  plain.train_on_develop = false;
  const auto short_run = ids(two_stages("iob", 1)), long_run = ids(two_stages("iob", 2));
  REQUIRE(short_run.size() == 4);
  CHECK(std::vector{short_run[0], short_run[2]} == ids(plain));
  CHECK(short_run[1] != long_run[1]);
  CHECK(short_run[3] != long_run[3]);
}

TEST_CASE("models keep their order when only the first has stages") {
  Config config = two_stages("iob", 1);
  config.relations.labeller = "dictionary";
  const auto jobs = plan_labellers(config, small_corpus(), {}, {}, "");
  CHECK(
      std::ranges::equal(jobs, std::vector{Stage::first, Stage::last, Stage::only}, {}, &TrainingJob::stage));
}

TEST_CASE("after a last stage, the joint model may join the entity labels that only develop joins") {
  Corpus corpus = small_corpus();
  for (Document& document : corpus.develop) {
    for (Relation& relation : document.relations) std::swap(relation.head, relation.tail);
  }
  const TempDir results;
  const auto [first, last] = stages_of("joint", 1, corpus, results);
  const Compute compute = set_up_compute({.threads = 1});
  train(first, compute);
  train(last, compute);
  const auto joined = [](const TrainingJob& job) {
    return read_model_card(job.folder / "model").schema.relations;
  };
  CHECK(joined(last).size() > joined(first).size());
  CHECK(std::ranges::includes(joined(last), joined(first)));
}

TEST_CASE("a last stage leaves out the labels that training never showed") {
  Corpus corpus = small_corpus();
  corpus.develop[0].entities.at(0).label = "new";
  corpus.develop[1].relations.at(0).label = "new";
  const TempDir results;
  const auto [first, last] = stages_of("joint", 2, corpus, results);
  const auto copies = [&](int i) {
    return std::ranges::count(last.training, corpus.develop[i].text, &Document::text);
  };
  CHECK(copies(0) == 0);
  CHECK(copies(1) == 2);
  CHECK(last.left_out ==
        std::ssize(corpus.develop[0].entities) + std::ssize(corpus.develop[0].relations) + 1);
  const Compute compute = set_up_compute({.threads = 1});
  train(first, compute);
  CHECK(train(last, compute).finished);
}

}  // namespace
}  // namespace kdlab::test
