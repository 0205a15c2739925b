#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "framework/store/database.h"
#include "tests/reports/stored_runs.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Markup as text and as a label, a letter of two UTF-16 units before the entities, a discontinuous and a
/// nested entity, a loop, a relation to another sentence, a very long word, and a sentence without
/// annotations.
Corpus awkward_corpus() {
  const Documents gold = {
      {U"😀 <b>red</b> and blue cells " + std::u32string(200, 'w'),
       {{"<i>Cell</i>", {{5, 8}, {22, 27}}}, {"Cell", {{17, 21}, {22, 27}}}, {"Colour", {{17, 21}}}},
       {{"loop", 0, 0}, {"has", 1, 2}, {"next", 0, Relation::elsewhere}}},
      {decode_utf8(awkward_name)}};
  return {.sets = {{"develop", Task::end_to_end, gold}}, .hash = "awkward"};
}

TEST_CASE("the page works in Chromium, through every filter, with no console message") {
  need_program("chromium");
  StoredRuns results;
  const std::string id = results.add({"plain", 1});
  results.add({"plain", 2});
  results.add({awkward_name, 1, 0}, awkward_corpus());
  Corpus develop = sample_corpus();
  std::erase_if(develop.sets, [](const EvaluationSet& set) { return set.split != "develop"; });
  for (int trial = 1; trial <= 3; ++trial) {
    const std::string words = trial == 1 ? "entities.words=whitespace" : "entities.words=punctuation";
    results.add(
        {"s", 1, 0.1 * trial, {words, "entities.learning_rate=1e-" + std::to_string(trial)}, "s", trial},
        develop);
  }

  // What the scorer counted, which the page must arrive at by its own route.
  const Database database(results.folder.path());
  nlohmann::json expected = {{"name", awkward_name}};
  for (const Metric& metric : all_metrics()) {
    const Documents gold = database.predictions(id, "testing", metric.task).set.gold;
    nlohmann::json counted;
    for (const Document& one : gold)
      counted["sentences"].push_back({encode_utf8(one.text), one.source, one.language});
    for (const auto& [sentence, relation, label, counts] : database.counts(id, "testing", metric)) {
      counted["counts"].push_back({{"sentence", sentence},
                                   {"label", label},
                                   {"correct", counts.correct},
                                   {"partial", counts.partial},
                                   {"incorrect", counts.incorrect},
                                   {"spurious", counts.spurious},
                                   {"missing", counts.missing}});
    }
    expected["metrics"].push_back(counted);
  }
  results.folder.write("drive.js", "const expected = " + expected.dump() + ";\n" +
                                       read_file(source_path("tests/reports/drive_page.js")));
  std::string page = results.out({"report", "--format", "html"});
  CHECK_THAT(page, !ContainsSubstring("<script src") && ContainsSubstring("default-src 'none'"));
  page.insert(page.find("script-src ") + 11, "file: ");
  page.insert(page.rfind("</body>"), R"(<script src="drive.js" charset="utf-8"></script>)");

  // The page is a local file and may load nothing; the browser's own background traffic resolves to nowhere.
  const CommandOutput browser =
      run_program({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                   "--disable-background-networking", "--disable-component-update",
                   "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
                   "--user-data-dir=" + (results.folder / "profile").string(), "--enable-logging=stderr",
                   "--dump-dom", "file://" + results.folder.write("report.html", page).string()});
  CHECK(browser.status == 0);
  std::vector<std::string> messages;
  std::istringstream log(browser.err);
  for (std::string line; std::getline(log, line);) {
    if (line.find(":CONSOLE") != std::string::npos) messages.push_back(line);
  }
  CAPTURE(messages);
  REQUIRE(messages.size() == 1);  // which also shows that an error would have been seen
  CHECK_THAT(messages.front(), ContainsSubstring("the page passed"));
}

}  // namespace
}  // namespace kdlab::test
