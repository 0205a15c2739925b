#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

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
               {{"Ada sees Bob.", {{"Who", {{0, 3}}}, {"Whom", {{9, 12}}}}, {{"sees", 0, 1}}}});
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
            .at(1)
            .text == "Ada.");

  folder.write("new.ann", "T5\tWhom 7 10\tBob\nT6\tWho 16 19\tAda\n");
  REQUIRE(kdlab({"predict", model, folder / "new.txt", "--given-entities", "--out", folder / "out"}).status ==
          0);
  CHECK(read_file(folder / "out/new.ann").ends_with("R1\tsees Arg1:T6 Arg2:T5\n"));
  const CommandOutput refused = kdlab({"predict", model, folder / "new.txt", "--out", folder.path()});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Catch::Matchers::ContainsSubstring("will not overwrite"));
}

}  // namespace
}  // namespace kdlab::test
