#include <ATen/ATen.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "tests/framework/encoder/small_encoders.h"
#include "tests/support/refusal.h"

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

TEST_CASE("a missing or misshapen tensor is refused by name") {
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
}

TEST_CASE("a missing or truncated shard, and one outside the folder, are refused by name") {
  const TempDir folder;
  const Architecture architecture = read_architecture(reference_path("small-electra"));
  const auto read = [&] { read_weights(folder.path(), architecture); };
  CHECK_THAT(refusal(read), ContainsSubstring("has no model.safetensors or pytorch_model.bin"));
  std::filesystem::copy(reference_path("small-electra"), folder.path());
  CHECK(refusal(read) == "accepted");
  const std::string shard = "model-00002-of-00002.safetensors";
  std::filesystem::resize_file(folder / shard, 5000);
  CHECK_THAT(refusal(read), ContainsSubstring(shard + ": it is truncated"));
  std::filesystem::remove(folder / shard);
  CHECK_THAT(refusal(read), ContainsSubstring(shard + ": No such file"));
  folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "../model.safetensors"}})");
  CHECK_THAT(refusal(read), ContainsSubstring("is not in the same folder"));
  folder.write("model.safetensors.index.json", R"({"weight_map": )");
  CHECK_THAT(refusal(read), ContainsSubstring("model.safetensors.index.json: "));
}

TEST_CASE("an encoder gives back the tensors that Transformers saved, but for the classifier") {
  const auto source = each_small_encoder();
  Encoder encoder = load_encoder(source);
  TensorMap saved = read_weights(source, encoder.architecture());
  saved.erase("classifier.weight");
  saved.erase("classifier.bias");
  const TensorMap given = encoder.weights();
  CAPTURE(source);
  CHECK(given.size() == saved.size());
  for (const auto& [name, tensor] : saved) CHECK(given.at(name).equal(tensor));
}

TEST_CASE("a ModernBERT that was saved without a head gets a new transform") {
  const TempDir folder;
  const Architecture architecture = read_architecture(reference_path("small-modernbert"));
  TensorMap weights = read_weights(reference_path("small-modernbert"), architecture);
  weights.erase("head.dense.weight");
  write_safetensors(folder / "model.safetensors", weights);
  CHECK_THROWS_WITH(read_weights(folder.path(), architecture),
                    ContainsSubstring("lacks the tensor head.dense"));
  weights.erase("head.norm.weight");
  write_safetensors(folder / "model.safetensors", weights);
  CHECK(
      read_weights(folder.path(), architecture).at("head.norm.weight").equal(at::ones({architecture.width})));
}

}  // namespace
}  // namespace kdlab::test
