// tests/references/round-trip is a model that kdlab exported, and Transformers loaded and saved again, with
// the annotations that Transformers made with it. See tools/references/round_trip.py.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::round_trip_tests {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

fs::path recorded() { return test::source_path("tests/references/round-trip"); }

json parse_file(const fs::path& file) { return json::parse(read_file(file)); }

/// A line of kdlab's JSONL, in the form of the recorded annotations.
json as_recorded(const json& sentence) {
  json entities = json::array(), relations = json::array();
  std::map<std::string, int> starts;
  for (const json& entity : sentence["entities"]) {
    starts[entity["id"]] = entity["spans"][0][0];
    entities.push_back({entity["label"], entity["spans"][0][0], entity["spans"].back()[1]});
  }
  for (const json& relation : sentence["relations"]) {
    relations.push_back({relation["label"], starts.at(relation["head"]), starts.at(relation["tail"])});
  }
  std::sort(entities.begin(), entities.end());
  std::sort(relations.begin(), relations.end());
  return {{"text", sentence["text"]}, {"entities", entities}, {"relations", relations}};
}

std::map<std::string, json> tensor_shapes(const fs::path& folder) {
  const std::string bytes = read_file(folder / "model.safetensors");
  std::uint64_t header_size = 0;
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  const json header = json::parse(bytes.substr(sizeof header_size, header_size));
  std::map<std::string, json> shapes;
  for (const auto& [name, tensor] : header.items()) {
    if (tensor.contains("shape")) shapes[name] = tensor["shape"];
  }
  return shapes;
}

/// Trains for a few steps from the entity model that Transformers saved, and exports to `folder`/export.
fs::path train_and_export(const test::TempDir& folder, const std::string& relation_labeller) {
  const std::string results = folder / "results";
  const test::CommandOutput run =
      test::run_kdlab({"run", "smoke", "--results", results, "--set",
                       "encoder.model=" + (recorded() / "entities").string(), "--set", "entities.steps=4",
                       "--set", "relations.steps=4", "--set", "relations.labeller=" + relation_labeller});
  INFO(run.err);
  REQUIRE(run.status == 0);
  REQUIRE(test::run_kdlab({"export", "smoke", folder / "export", "--results", results}).status == 0);
  return folder / "export";
}

TEST_CASE("the paper's labellers annotate as they do in Transformers") {
  test::need_worker();
  std::vector<json> expected;
  std::string text;
  std::istringstream annotations(read_file(recorded() / "annotations.jsonl"));
  for (std::string line; std::getline(annotations, line);) {
    text += expected.emplace_back(json::parse(line))["text"].get<std::string>() + '\n';
  }
  const test::CommandOutput output = test::run_kdlab({"predict", recorded(), "-"}, text);
  INFO(output.err);
  std::vector<json> predicted;
  std::istringstream lines(output.out);
  for (std::string line; std::getline(lines, line);) predicted.push_back(as_recorded(json::parse(line)));
  CHECK(predicted == expected);
}

TEST_CASE("a model that Transformers saved trains again, and its export is what Transformers saves") {
  test::need_worker();
  const test::TempDir folder;
  const fs::path exported = train_and_export(folder, "pair-markers");
  for (const char* task : {"entities", "relations"}) {
    CAPTURE(task);
    const fs::path ours = exported / task, theirs = recorded() / task;
    CHECK(tensor_shapes(ours) == tensor_shapes(theirs));
    for (const char* key : {"architectures", "id2label", "label2id", "vocab_size"}) {
      CHECK(parse_file(ours / "config.json").at(key) == parse_file(theirs / "config.json").at(key));
    }
    // Transformers wrote the ids that it gave the added tokens, the markers among them.
    CHECK(parse_file(ours / "tokenizer.json") == parse_file(theirs / "tokenizer.json"));
    CHECK(parse_file(ours / "tokenizer_config.json")["tokenizer_class"] == "PreTrainedTokenizerFast");
  }
}

TEST_CASE("an exported pair-scorer does not claim to be a token classifier") {
  test::need_worker();
  const test::TempDir folder;
  const json config = parse_file(train_and_export(folder, "pair-scorer") / "relations/config.json");
  CHECK(config["architectures"] == json{"XLMRobertaModel"});
  CHECK_FALSE(config.contains("id2label"));
  CHECK_FALSE(config.contains("label2id"));
}

}  // namespace
}  // namespace kdlab::round_trip_tests
