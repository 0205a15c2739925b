// The joint model through the commands, on a corpus that needs all that it can do.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <format>
#include <nlohmann/json.hpp>

#include "datasets/formats/brat.h"
#include "datasets/io/files.h"
#include "tests/support/background.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

/// "Bank of Peru" holds a nested entity, "left ... arm" has a gap, and "owns" crosses sentences.
Document letter(const std::string& person, const std::string& country, const std::string& limb) {
  Document document;
  const auto add = [&](const std::string& words) {
    const int start = std::ssize(document.text);
    document.text += decode_utf8(words + ' ');
    return Span{start, static_cast<int>(document.text.size()) - 1};
  };
  const Span bank = add("Bank of"), place = add(country);
  add("is shut.");
  const Span who = add(person);
  add("hurt the");
  const Span left = add("left");
  add("and");
  const Span right = add("right"), part = add(limb);
  add("today.");
  document.entities = {{"ORG", {{bank.start, place.end}}},
                       {"LOC", {place}},
                       {"PER", {who}},
                       {"BODY", {left, part}},
                       {"BODY", {{right.start, part.end}}}};
  document.relations = {{"in", 0, 1}, {"owns", 2, 0}, {"hurt", 2, 3}, {"hurt", 2, 4}};
  return document;
}

struct Letters {
  Letters() {
    need_worker();
    for (int i = 0; const char* person : {"Ada", "Bob Roe", "Eva"}) {
      for (const char* country : {"Peru", "New Guinea", "Chad"}) {
        for (const char* limb : {"arm", "leg"}) {
          const char* split = i == 3 || i == 10 ? "dev" : i == 7 || i == 14 ? "test" : "train";
          write_brat(folder / std::format("corpus/{}/{}.txt", split, i++), {letter(person, country, limb)});
        }
      }
    }
    REQUIRE(run_kdlab({"init", folder.path()}).status == 0);
  }

  /// `init`'s config, on the tiny encoder.
  std::vector<std::string> run(const std::string& results,
                               const std::vector<std::string>& settings = {}) const {
    std::vector<std::string> words{"run", folder / "experiment.toml", "--json", "--results",
                                   folder / results};
    for (const char* setting :
         {"encoder.model=tiny-random", "joint.learning_rate=3e-3", "joint.head_rate_factor=2",
          "joint.steps=300", "joint.frozen_layers=0", "joint.batch_size=6", "compute.threads=1"})
      words.insert(words.end(), {"--set", setting});
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    return words;
  }

  static nlohmann::json json(const std::vector<std::string>& arguments) {
    const CommandOutput output = run_kdlab(arguments);
    INFO(output.err);
    REQUIRE(output.status == 0);
    return nlohmann::json::parse(output.out);
  }

  TempDir folder;
};

TEST_CASE_METHOD(Letters,
                 "the joint model finds nested and discontinuous entities, and relations across sentences") {
  const auto check = json({"data", "check", folder / "experiment.toml", "--json"})["splits"]["testing"];
  CHECK(check["best_f1_joint"]["relations"] == 1);
  CHECK(check["best_f1"]["relations"] < 0.5);

  const auto scores = json(run("results"))["scores"]["testing"];
  for (const char* metric : {"entities", "relations", "relations_given"}) CHECK(scores[metric]["f1"] == 1);

  const std::string model = folder / "model", test = folder / "corpus/test", out = folder / "out";
  REQUIRE(run_kdlab({"export", "experiment", model, "--results", folder / "results"}).status == 0);
  CHECK(nlohmann::json::parse(read_file(folder / "model/joint/labeller.json"))["relation_threshold"] > 0);
  CHECK(json({"evaluate", model, test, "--json"}) == scores);
  REQUIRE(run_kdlab({"predict", model, test, "--out", out}).status == 0);
  const auto written = json({"score", "--gold", test, "--predicted", out, "--json"});
  for (const char* metric : {"entities", "relations"}) CHECK(written[metric] == scores[metric]);

  // Without a pass for relations to take them from, it finds the same entities.
  Document unrelated = letter("Eva", "Chad", "arm");
  unrelated.relations.clear();
  write_brat(folder / "unrelated/a.txt", {unrelated});
  CHECK(json({"evaluate", model, folder / "unrelated", "--json"})["entities"]["f1"] == 1);

  const auto strict = json({"evaluate", model, test, "--json", "--relation-threshold", "1"});
  CHECK(strict["entities"]["f1"] == 1);
  CHECK(strict["relations"]["recall"] == 0);
  CHECK(run_kdlab({"evaluate", model, test, "--entity-threshold", "2"}).status == 2);
  CHECK(json(run("results", {"joint.entity_threshold=1"}))["scores"]["testing"]["entities"]["recall"] == 0);

  // Scenario 1 alone leaves out the relations below the pooled threshold.
  const auto pooled = json(run("results", {"pooled_threshold=1"}))["scores"]["testing"];
  CHECK(pooled["relations"]["f1"] == 1);
  CHECK(pooled["scenario1"]["recall"] == 5.0 / 9);

  const std::string results = folder / "results";
  const std::string baseline =
      json({"run", "baseline", "--set", "data.corpus=" + (folder / "corpus").string(), "--set",
            "data.sentences=running", "--results", results, "--json"})["run"];
  const std::string joint = json(run("results"))["run"];
  CHECK_THAT(run_kdlab({"compare", baseline, joint, "--results", results}).out,
             Catch::Matchers::ContainsSubstring("dictionary and dictionary") &&
                 !Catch::Matchers::ContainsSubstring("joint.epochs"));

  const std::string page = run_kdlab({"report", joint, "--results", results, "--format", "html"}).out;
  CHECK_THAT(page, Catch::Matchers::ContainsSubstring(R"(["correct","owns",0,-1,"Bank of Peru"])"));

  // A pipe that is not waiting for answers gets the context that a file gets.
  const std::string lines = "Bank of Peru is shut.\nAda hurt the left and right arm today.\n";
  const std::string script = R"(cat | "$0" predict "$1" - --sentences lines --format text)";
  CHECK_THAT(run_program({"sh", "-c", script, binary_path("kdlab"), model}, lines).out,
             Catch::Matchers::ContainsSubstring("Ada -> Bank of Peru"));
}

TEST_CASE_METHOD(Letters, "training counts the relations between windows as left out") {
  const auto messages = [&](const char* window) {
    return run_kdlab(run("results", {window, "joint.steps=5"})).err;
  };
  CHECK_THAT(messages("joint.window=0"),
             Catch::Matchers::ContainsSubstring("joint: 14 training annotations do not fit"));
  CHECK_THAT(messages("joint.window=256"), !Catch::Matchers::ContainsSubstring("left out"));
}

TEST_CASE_METHOD(Letters, "an interrupted joint model resumes to the same weights and thresholds") {
  const auto model_of = [&](const char* results) {
    return std::filesystem::directory_iterator(folder / results / "labellers")->path() / "model";
  };
  json(run("whole"));
  {
    std::vector<std::string> words = run("resumed", {"compute.checkpoint_seconds=0.2"});
    words.insert(words.begin(), binary_path("kdlab"));
    Background first(words);
    wait_until("there is a checkpoint", [&] {
      std::error_code none;
      const std::filesystem::directory_iterator labeller(folder / "resumed/labellers", none);
      return !none && labeller != end(labeller) && exists(labeller->path() / "last.safetensors");
    });
    first.process.signal(SIGINT);
    first.process.wait();
  }
  CHECK_THAT(run_kdlab(run("resumed")).err, Catch::Matchers::ContainsSubstring("resuming at step"));
  for (const char* file : {"model.safetensors", "labeller.json"})
    CHECK(sha256(read_file(model_of("resumed") / file)) == sha256(read_file(model_of("whole") / file)));
}

TEST_CASE("init follows the language and the corpus's size, only warns of problems, and overwrites nothing") {
  const TempDir folder;
  folder.write("corpus/a.txt", "Asma leve.\n");
  folder.write("corpus/a.ann", "T1\tIllness 0 400\tAsma\n");
  const CommandOutput output = run_kdlab({"init", folder.path(), "--language", "en"});
  CHECK(output.status == 0);
  CHECK_THAT(output.err, Catch::Matchers::ContainsSubstring("Warning"));
  CHECK_THAT(read_file(folder / "experiment.toml"),
             Catch::Matchers::ContainsSubstring("FacebookAI/roberta-base"));
  CHECK(run_kdlab({"init", folder.path()}).status == 2);

  std::string long_text;
  for (int i = 0; i < 40'000; ++i) long_text += "Asma leve.\n\n";  // 120,000 words
  for (const char* split : {"train", "dev", "test"}) {
    folder.write(std::format("large/corpus/{}/a.txt", split), long_text);
    folder.write(std::format("large/corpus/{}/a.ann", split), "T1\tIllness 0 4\tAsma\n");
  }
  REQUIRE(run_kdlab({"init", folder / "large"}).status == 0);
  CHECK_THAT(read_file(folder / "large/experiment.toml"), Catch::Matchers::ContainsSubstring("epochs = 5 "));
}

}  // namespace
}  // namespace kdlab::test
