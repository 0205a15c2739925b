#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>
#include <nlohmann/json.hpp>

#include "datasets/formats/brat.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

TEST_CASE("a run and its export annotate files, pipes and given entities") {
  need_worker();
  const TempDir folder;
  const auto kdlab = [&](std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.end(), {"--results", folder / "results"});
    return run_kdlab(arguments, input);
  };
  for (const char* split : {"train", "dev", "test"}) {
    write_brat(folder / "corpus" / split / "a.txt",
               {{U"Ada sees Bob.", {{"Who", {{0, 3}}}, {"Whom", {{9, 12}}}}, {{"sees", 0, 1}}}});
  }
  const auto config =
      folder.write("names.toml",
                   "[data]\ncorpus = './corpus'\nsentences = 'running'\n"
                   "[entities]\nlabeller = 'dictionary'\n[relations]\nlabeller = 'dictionary'\n");
  REQUIRE(kdlab({"run", config}).status == 0);

  const std::string text = "Él no. Bob met\r\nAda.\r\n";
  const std::string expected = "T1\tWhom 7 10\tBob\nT2\tWho 16 19\tAda\nR1\tsees Arg1:T2 Arg2:T1\n";
  REQUIRE(kdlab({"predict", "names", folder.write("new.txt", text), "--out", folder / "out"}).status == 0);
  CHECK(read_file(folder / "out/new.ann") == expected);

  REQUIRE(kdlab({"export", "names", folder / "model"}).status == 0);
  std::filesystem::remove_all(folder / "results");
  const std::string model = folder / "model";
  REQUIRE(kdlab({"predict", model, "-", "--out", folder / "out"}, text).status == 0);
  CHECK(read_file(folder / "out/stdin.ann") == expected);
  Problems problems;
  CHECK(parse_jsonl(kdlab({"predict", model, "-", "--sentences", "lines"}, text).out, "", problems)
            .at(0)
            .text == U"Él no. Bob met\nAda.");

  folder.write("new.ann", "T5\tWhom 7 10\tBob\nT6\tWho 16 19\tAda\n");
  REQUIRE(kdlab({"predict", model, folder / "new.txt", "--given-entities", "--out", folder / "out"}).status ==
          0);
  CHECK(read_file(folder / "out/new.ann").ends_with("R1\tsees Arg1:T6 Arg2:T5\n"));
  const CommandOutput refused = kdlab({"predict", model, folder / "new.txt", "--out", folder.path()});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Catch::Matchers::ContainsSubstring("will not overwrite"));
}

/// A dictionary run on thirty documents, of which each has a name that ICU alone would cut.
struct Clinic {
  Clinic() {
    need_worker();
    for (int i = 0; i < 30; ++i) {
      const std::string name = std::format("corpus/{}/d{}", i < 20 ? "train" : i < 25 ? "dev" : "test", i);
      const std::string place =
          i % 5 == 0 && i >= 20 ? "Qq. Mary" : "Xt. Mary";  // training never shows the first
      folder.write(name + ".txt", std::format("Xr. Smith works at {} for José. Day {} ends.", place, i));
      folder.write(
          name + ".ann",
          std::format(
              "T1\tPER 0 9\tXr. Smith\nT2\tORG 19 27\t{}\nT3\tPER 32 36\tJosé\nR1\tat Arg1:T1 Arg2:T2\n",
              place));
    }
    const auto config = folder.write(
        "clinic.toml", "extends = 'baseline'\n[data]\ncorpus = './corpus'\nsentences = 'running'\n");
    scores = json({"run", config})["scores"]["testing"];
  }

  CommandOutput kdlab(std::vector<std::string> arguments, const std::string& input = "") const {
    arguments.insert(arguments.end(), {"--results", folder / "results"});
    CommandOutput output = run_kdlab(arguments, input);
    INFO(output.err);
    REQUIRE(output.status == 0);
    return output;
  }

  nlohmann::json json(std::vector<std::string> arguments, const std::string& input = "") const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(kdlab(arguments, input).out);
  }

  TempDir folder;
  nlohmann::json scores;
};

TEST_CASE_METHOD(Clinic, "a run's score is that of what predict writes, and of evaluate") {
  CHECK(scores["entities"]["recall"] == 14.0 / 15);
  const std::string test = folder / "corpus/test";
  kdlab({"export", "clinic", folder / "model"});
  kdlab({"predict", folder / "model", test, "--out", folder / "out"});
  CHECK(read_file(folder / "out/d26.ann").starts_with("T1\tPER 0 9\tXr. Smith\n"));
  const auto scored = nlohmann::json::parse(
      run_kdlab({"score", "--gold", test, "--predicted", folder / "out", "--json"}).out);
  for (const char* metric : {"entities", "relations", "relations_boundaries"})
    CHECK(scored[metric] == scores[metric]);
  CHECK(json({"evaluate", "clinic", test}) == scores);

  const auto check =
      nlohmann::json::parse(run_kdlab({"data", "check", folder / "clinic.toml", "--json"}).out);
  CHECK(check["splits"]["testing"]["entities_cut"] == 1);
}

TEST_CASE_METHOD(Clinic, "predict shows annotations in a terminal and on a page, and text stays text") {
  const std::string text = "José\x1b[2J <b>at</b> Xt. Mary.";
  CHECK(kdlab({"predict", "clinic", "-", "--format", "text"}, text).out ==
        "José [2J <b>at</b> Xt. Mary.\n  PER            José\n  ORG            Xt. Mary\n\n");
  kdlab({"predict", "clinic", "-", "--format", "html", "--out", folder / "out"}, text);
  CHECK_THAT(read_file(folder / "out/stdin.html"), Catch::Matchers::ContainsSubstring("\\u003cb>at"));
}

TEST_CASE_METHOD(Clinic, "predict answers each line of a pipe as it comes") {
  // The second line is written only once the first has been answered.
  const std::string script = R"(coproc "$0" predict clinic - --sentences lines --results "$1"
for line in 'Xr. Smith rests.' 'José too.'; do
  echo "$line" >&"${COPROC[1]}"
  read -r -t 60 answer <&"${COPROC[0]}" || exit 1
  echo "$answer"
done)";
  const CommandOutput output = run_program({"bash", "-c", script, binary_path("kdlab"), folder / "results"});
  CHECK(output.status == 0);
  CHECK(std::ranges::count(output.out, '\n') == 2);
}

TEST_CASE_METHOD(Clinic,
                 "composed and decomposed text give the same annotations, each with its own offsets") {
  CHECK(json({"predict", "clinic", "-"}, "É José")["entities"].at(0)["spans"][0] == nlohmann::json{2, 6});
  CHECK(json({"predict", "clinic", "-"}, "E\u0301 Jose\u0301")["entities"].at(0)["spans"][0] ==
        nlohmann::json{3, 8});
}

TEST_CASE_METHOD(Clinic, "a model that was trained on lines cuts a paragraph, unless lines are asked for") {
  kdlab({"run", folder / "clinic.toml", "--set", "data.sentences=lines", "--set", "name=lines"});
  const std::string paragraph =
      "Xr. Smith is ill today, and stays at home with a book. Xt. Mary is closed for the week.";
  CHECK_THAT(kdlab({"predict", "lines", "-"}, paragraph).out,
             !Catch::Matchers::ContainsSubstring(R"("label":"at")"));
  CHECK(json({"predict", "lines", "-", "--sentences", "lines"}, paragraph)["relations"].size() == 1);
}

}  // namespace
}  // namespace kdlab::test
