#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "datasets/formats/brat.h"
#include "datasets/formats/brat_lines.h"
#include "datasets/io/files.h"
#include "tests/support/documents.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Documents lines_in(const std::filesystem::path& text_file) { return without_ids(read_brat_lines(text_file)); }

TEST_CASE("score prints the organisers' lines and names the best run") {
  const TempDir folder;
  const Entity first{"X", {{0, 1}}}, second{"X", {{2, 3}}};
  write_brat(folder / "gold/scenario2-taskA/output.txt", {{U"a b", {first, second}}});
  write_brat(folder / "submit/run1/scenario2-taskA/output.txt", {{U"a b", {first}}});
  write_brat(folder / "submit/run2/scenario2-taskA/output.txt", {{U"a b"}});
  const auto score = [&](const std::string& submit, const std::string& flag) {
    return run_kdlab(
        {"score", "--gold", folder / "gold", "--submit", folder / submit, "--scenarios", "2", flag});
  };
  const CommandOutput plain = score("submit", "--prefix=p_");
  CHECK(plain.out.starts_with(
      "Scoring scenario 2 on run 1:\n\ncorrect_A: 1\nincorrect_A: 0\npartial_A: 0\nspurious_A: 0\n"
      "missing_A: 1\n--------------------\nrecall: 0.5\nprecision: 1.0\nf1: 0.6667\n\n"));
  CHECK_THAT(plain.out, ContainsSubstring("Run 3 not found!"));
  CHECK_THAT(plain.err, ContainsSubstring("p_scenario2_best:run1\n"));
  CHECK_THAT(score("submit", "--verbose").out, ContainsSubstring("Keyphrase(text='b'"));
  const std::string lines = score("submit", "--json").out;
  CHECK(nlohmann::json::parse(lines.substr(0, lines.find('\n')))["missing_A"] == 1);
  CHECK(score("gold", "--json").status == 2);
}

TEST_CASE("score --predicted takes any two formats, and names where their texts differ") {
  const TempDir folder;
  folder.write("gold/a.txt", "Ada Byron met Bob. Rome's big.");
  folder.write(
      "gold/a.ann",
      "T1\tPER 0 9\tAda Byron\nT2\tPER 14 17\tBob\nT3\tLOC 19 23\tRome\nR1\tmeets Arg1:T1 Arg2:T2\n");
  const auto score = [&](const std::string& name, const std::string& content,
                         std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"score", "--json", "--gold", folder / "gold", "--predicted",
                                     folder.write(name, content)});
    return run_kdlab(options);
  };
  const auto tagged = nlohmann::json::parse(
      score("p.conll", "Ada B-PER\nByron I-PER\nmet O\nBob O\n. O\n\nRome B-LOC\n's O\nbig O\n. O\n").out);
  CHECK(tagged["entities"] ==
        nlohmann::json{{"precision", 1}, {"recall", 2.0 / 3}, {"f1", 0.8}, {"macro_f1", (2.0 / 3 + 1) / 2}});
  CHECK((tagged["relations"]["f1"] == 0 && !tagged.contains("relations_given")));

  const std::string reversed =
      R"({"text":"Ada Byron met Bob. Rome's big.","entities":[{"id":1,"label":"PER","spans":[[0,3],[4,9]]},)"
      R"({"id":2,"label":"PER","spans":[[14,17]]}],"relations":[{"label":"meets","head":2,"tail":1}]})";
  CHECK(nlohmann::json::parse(score("p.jsonl", reversed).out)["relations"]["f1"] == 0);
  CHECK(nlohmann::json::parse(score("p.jsonl", reversed, {"--symmetric", "meets"}).out)["relations"]["f1"] ==
        1);

  const CommandOutput refused = score("p.conll", "Ada O\nByron O\n\nsaw O\n");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, ContainsSubstring("p.conll:4") && ContainsSubstring("a.txt:1"));
}

TEST_CASE("score --conll reads the last two columns") {
  const TempDir folder;
  const auto file = folder.write("tags", "a B-X S-X\nb B-Y O\n\nc I-Y B-Y\n");
  CHECK(run_kdlab({"score", "--conll", file}).out ==
        "correct: 2\npredicted: 2\ngold: 3\n--------------------\nrecall: 0.6667\nprecision: 1.0\nf1: 0.8\n");
  const CommandOutput refused = run_kdlab({"score", "--conll", folder.write("two", "a B-X\n")});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, ContainsSubstring("--gold FILE --predicted FILE"));
  const auto loose = source_path("tests/fixtures/inputs/strict-iob2/tags.txt");
  CHECK(run_kdlab({"score", "--conll", loose}).out.ends_with("f1: 1.0\n"));
  CHECK(run_kdlab({"score", "--conll", loose, "--strict-iob2"}).out.ends_with("f1: 0.0\n"));
  const auto separate = source_path("tests/fixtures/inputs/score-separate-predictions");
  const CommandOutput scored = run_kdlab(
      {"score", "--json", "--gold", separate / "gold.conll", "--predicted", separate / "predicted.conll"});
  CHECK(nlohmann::json::parse(scored.out)["entities"]["f1"] == 1);
}

TEST_CASE("data check lists every problem, overlap and unseen labels") {
  const TempDir folder;
  write_brat(folder / "train/a.txt", {{U"a b", {{"X", {{0, 1}}}}}});
  write_brat(folder / "dev/a.txt", {{U"a b", {{"X", {{0, 1}}}, {"New", {{2, 3}}}}}});
  write_brat(folder / "test/a.txt", {{U"c", {{"X", {{0, 1}}}}}});
  const CommandOutput sound = run_kdlab({"data", "check", folder.path(), "--json"});
  REQUIRE(sound.status == 0);
  const auto develop = nlohmann::json::parse(sound.out)["splits"]["develop"];
  CHECK(develop["sentences_also_in"]["training"] == 1);
  CHECK(develop["unseen_in_training"] == nlohmann::json{"New"});
  CHECK(develop["best_f1"]["scenario2"] == 2.0 / 3);

  folder.write("train/a.ann", "T1\tX 0 1\ta\nT2\tX 2 3\tz\nR1\tr Arg1:T1 Arg2:T7\n");
  folder.write("test/a.txt", "\xE9");
  const CommandOutput faulty = run_kdlab({"data", "check", folder.path()});
  CHECK(faulty.status == 2);
  CHECK_THAT(faulty.out, ContainsSubstring("train/a.ann:2: ") && ContainsSubstring("train/a.ann:3: ") &&
                             ContainsSubstring("test/a.txt:1: not UTF-8"));
}

TEST_CASE("data check fails where a run would") {
  const auto inputs = source_path("tests/fixtures/inputs");
  for (const auto& [name, cause] :
       {std::pair{"no-entities-check-passes", "has no entities"}, {"spert-json", "too few"}}) {
    const CommandOutput checked = run_kdlab({"data", "check", inputs / name});
    CHECK(checked.status == 2);
    CHECK_THAT(checked.out, ContainsSubstring(cause));
  }
}

TEST_CASE("data check and convert name the format, and count what they flatten, drop or skip") {
  const TempDir folder;
  folder.write("a.txt", "a b\nc\nd\n");
  folder.write(
      "a.ann",
      "T1\tX 0 1\ta\nT2\tX 2 3\tb\nT3\tX 4 5\tc\nT4\tX 6 7\td\nE1\tX:T1 Theme:T2\nA1\tNegated E1\nstray\n");
  const auto says_all = [](const std::string& printed) {
    CHECK_THAT(printed, ContainsSubstring("Format: brat") && ContainsSubstring("Attributes not read: 1") &&
                            ContainsSubstring("from their triggers: 1") && ContainsSubstring("skipped: 1"));
  };
  CHECK_THAT(run_kdlab({"data", "check", folder.path()}).err, ContainsSubstring("--skip-invalid"));
  const CommandOutput checked = run_kdlab({"data", "check", folder.path(), "--skip-invalid"});
  CHECK(checked.status == 0);
  says_all(checked.out);
  CHECK(run_kdlab({"score", "--gold", folder.path(), "--predicted", folder.path(), "--skip-invalid"})
            .err.starts_with("Invalid lines and records skipped"));
  says_all(run_kdlab({"data", "convert", folder.path(), "--to", "jsonl", "--skip-invalid"}).err);
}

TEST_CASE("data convert writes a corpus with its splits") {
  const auto corpus = source_path("tests/fixtures/inputs/conll-file-names");
  const auto splits_of = [](const std::filesystem::path& path) {
    auto splits = nlohmann::json::parse(run_kdlab({"data", "check", path, "--json"}).out)["splits"];
    for (auto& split : splits) split.erase("documents");
    return splits;
  };
  const auto expected = splits_of(corpus);
  REQUIRE(expected["training"]["sentences"] == 6);
  for (const std::string format : {"brat", "conll", "jsonl", "spert", "dygie", "label-studio"}) {
    CAPTURE(format);
    const TempDir out;
    REQUIRE(run_kdlab({"data", "convert", corpus, "--to", format, "--splits", "--out", out.path()}).status ==
            0);
    CHECK(splits_of(out.path()) == expected);
    CHECK(exists(out / "types.json") == (format == "spert"));
  }
}

TEST_CASE("data convert goes round, and overwrites nothing") {
  const TempDir folder;
  const Documents sentences = random_sentences(6, 50);
  write_brat(folder / "a.txt", sentences);
  const auto convert = [&](const char* from, const char* format, const char* out) {
    return run_kdlab({"data", "convert", folder / from, "--to", format, "--out", folder / out});
  };
  REQUIRE(convert("a.ann", "jsonl", "b.jsonl").status == 0);
  REQUIRE(convert("b.jsonl", "brat", "c").status == 0);
  REQUIRE(convert("c", "brat", "d").status == 0);
  CHECK(lines_in(folder / "d/b.txt") == sentences);
  CHECK_THAT(convert("d", "conll", "e.conll").err, ContainsSubstring("Relations left out"));
  CHECK(convert("e.conll", "brat", "a.txt").status == 2);
  CHECK(lines_in(folder / "a.txt") == sentences);
}

}  // namespace
}  // namespace kdlab::test
