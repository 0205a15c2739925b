#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "reports/grid.h"
#include "tests/reports/stored_runs.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("terminal columns line up by display width, and control characters do not get through") {
  const Grid grid{"Title",
                  {{"Name", "", true}, {"F1", "Group"}},
                  {{{{"中文"}, {"0.500", "±0.1", true}}, {{"e\u0301\033[2J\n"}, {"-"}}}},
                  {"Note."},
                  "signed"};
  CHECK(to_text({grid}, false) ==
        "Title\n"
        "          Group\n"
        "Name       F1\n"
        "------------------\n"
        "中文    0.500*±0.1\n"
        "e\u0301 [2J       -\n"
        "* Best in its column.\nNote.\nsigned\n");
  CHECK_THAT(to_text({grid}, true), ContainsSubstring("\033[1m0.500\033[0m ±0.1"));
}

TEST_CASE("a name stays text in every format") {
  StoredRuns results;
  results.add({awkward_name});
  CHECK_THAT(results.out({"report"}), ContainsSubstring(awkward_name));
  CHECK(results.json({"report"})["tables"][0]["rows"][0]["system"] == awkward_name);
  CHECK_THAT(
      results.out({"report", "--format", "csv"}),
      ContainsSubstring("\n"
                        R"("'=1+1,""</script><!--<img src=x> a_b|*c* 5% $x^2$ \end{table} [y] ł中😀",run,)"));
  CHECK_THAT(
      results.out({"report", "--format", "md"}),
      ContainsSubstring(
          R"(| =1+1,"\</script\>\<!--\<img src=x\> a\_b\|\*c\* 5% \$x^2\$ \\end{table} \[y\] ł中😀 |)"));
  CHECK_THAT(results.out({"report", "--format", "html"}),
             !ContainsSubstring("<img") && !ContainsSubstring("<!--"));
}

TEST_CASE("every CSV record has the header's fields") {
  StoredRuns results;
  results.add({"one", 1});
  results.add({"one", 2});
  const std::string csv = results.out({"report", "--format", "csv", "--breakdowns"});
  CHECK_THAT(
      csv, ContainsSubstring("\none,run,testing,2,2,") && ContainsSubstring(",entity type,Concept,scorer:"));
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) CHECK(std::ranges::count(line, ',') == 22);
}

TEST_CASE("the LaTeX compiles alone and inside a document") {
  need_program("pdflatex");
  StoredRuns results;
  results.add({awkward_name, 1});
  results.add({awkward_name, 2});
  results.out({"report", "--breakdowns", "--out", results.folder / "report.tex"});

  // Every character up to Greek, in a grid of many pages.
  Grid letters{"Letters", {{"", "", true}}, {{}}};
  for (int c = 1; c < 0x400; ++c) {
    const std::string letter =
        c < 0x80 ? std::string(1, static_cast<char>(c))
                 : std::string{static_cast<char>(0xc0 | c >> 6), static_cast<char>(0x80 | (c & 0x3f))};
    letters.blocks.back().push_back({{letter + letter}});
  }
  results.folder.write("letters.tex", to_latex({letters}));
  results.folder.write("paper.tex", R"(\documentclass{article}\usepackage{booktabs}\begin{document}
    \input{report}\input{letters}\typeout{the paper goes on}\end{document})");

  for (const std::string name : {"report", "paper"}) {
    const CommandOutput latex =
        run_program({"env", "-C", results.folder.path(), "pdflatex", "-halt-on-error", name});
    INFO(latex.out);
    CHECK(latex.status == 0);
    CHECK_THAT(latex.out, ContainsSubstring(name == "paper" ? "the paper goes on" : "Output written"));
    if (name == "report") CHECK_THAT(latex.out, !ContainsSubstring("Overfull"));
  }
}

}  // namespace
}  // namespace kdlab::test
