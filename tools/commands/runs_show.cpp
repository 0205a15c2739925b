#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "framework/store/json_file.h"
#include "framework/store/run_folder.h"
#include "framework/store/run_json.h"
#include "reports/grid.h"
#include "tools/cli/results.h"

namespace kdlab::runs_show {
namespace {

std::vector<Setting> provenance(const Run& run) {
  return {{"corpus", run.corpus},      {"data_hash", run.data_hash}, {"encoder_commit", run.encoder_commit},
          {"version", run.version},    {"machine", run.machine},     {"device", run.device},
          {"precision", run.precision}};
}

std::string as_json(const Database& database, const Run& run) {
  auto json = nlohmann::ordered_json::parse(
      run_json(run, absolute(database.results()), database.runs_with_models().contains(run.id)));
  for (const Setting& fact : provenance(run)) json[fact.key] = fact.value;
  json["threads"] = run.threads;
  json["labellers"] = nlohmann::json(database.labellers(run.id));
  for (const Setting& setting : database.settings(run.id)) json["config"][setting.key] = setting.value;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Grid curve_grid(const std::filesystem::path& results, const LabellerRecord& labeller) {
  const bool kept = exists(labeller_folder(results, labeller.id));
  Grid grid{.title = std::format("Labeller of {}: {}, {} steps, {:.0f} s", labeller.task, labeller.labeller,
                                 labeller.steps, labeller.seconds),
            .columns = {{"Step"}, {"Loss"}, {"Precision"}, {"Recall"}, {"Develop F1"}, {"", "", true}},
            .notes = {kept ? "In " + labeller_folder(results, labeller.id).string()
                           : "Pruned; `kdlab run --fresh` trains it again"}};
  if (labeller.left_out > 0) {
    grid.notes.push_back(std::format("It cannot represent {} training annotations", labeller.left_out));
  }
  std::vector<GridRow>& rows = grid.blocks.emplace_back();
  for (const CurvePoint& p : labeller.curve) {
    rows.push_back({{std::to_string(p.step)},
                    {std::format("{:.4f}", p.loss)},
                    {decimals(p.precision)},
                    {decimals(p.recall)},
                    {decimals(p.f1)},
                    {p.step == labeller.chosen_step ? "chosen" : ""}});
  }
  return grid;
}

Grid totals_grid(const Run& run) {
  Grid grid{.title = "Scores", .columns = {{"Split", "", true}, {"Metric", "", true}}};
  for (const char* title :
       {"Precision", "Recall", "F1", "Macro F1", "Correct", "Incorrect", "Partial", "Spurious", "Missing"}) {
    grid.columns.push_back({title});
  }
  std::vector<GridRow>& rows = grid.blocks.emplace_back();
  std::vector<Score> scores = run.scores;
  std::ranges::stable_sort(scores, {}, [&](const Score& s) {
    return s.metric->protocol != leading_protocol(run.official_layout);
  });
  if (std::erase_if(scores, [&](const Score& score) { return !run.is_held_out(score); }) > 0)
    grid.notes.emplace_back("Develop scores are left out, since the run was trained on develop.");
  for (const auto& [split, metric, hash, c, macro_f1] : scores) {
    GridRow& row = rows.emplace_back(GridRow{{split}, {std::string(metric->title)}});
    for (const double score : {c.tally().precision(), c.tally().recall(), c.tally().f1(), macro_f1})
      row.push_back({decimals(score)});
    for (const int count : {c.correct, c.incorrect, c.partial, c.spurious, c.missing}) {
      row.push_back({std::to_string(count)});
    }
  }
  return grid;
}

void print_run(const Database& database, const Run& run) {
  const auto print = [](const std::string& name, const std::string& value) {
    if (!value.empty()) std::cout << std::format("{:16}{}\n", name, on_one_line(value));
  };
  print("run", run.id);
  print("name", run.name);
  print("seed", std::to_string(run.seed));
  print("group", run.group);
  if (run.trial) print("trial", std::format("{} of {}", *run.trial, run.sweep));
  print("status", status_name(run.status));
  print("message", run.message);
  print("created", run.created + " UTC");
  print("seconds", std::format("{:.1f}", run.seconds));
  print("folder", run_folder(database.results(), run.id));
  for (const Setting& fact : provenance(run)) print(fact.key, fact.value);
  if (run.threads > 0) print("threads", std::to_string(run.threads));
  std::vector<Grid> grids;
  for (const LabellerRecord& labeller : database.labellers(run.id)) {
    grids.push_back(curve_grid(database.results(), labeller));
  }
  if (!run.scores.empty()) grids.push_back(totals_grid(run));
  if (!grids.empty()) std::cout << '\n' << to_text(grids, false);
}

void run(const po::variables_map& values) {
  const Database database(updated_results(values));
  const Run run = database.run(values["run"].as<std::string>());
  if (values["json"].as<bool>()) {
    std::cout << as_json(database, run) << '\n';
  } else if (values["config"].as<bool>()) {
    std::cout << database.config_text(run.id);
  } else {
    print_run(database, run);
  }
}

void declare(Options& options) {
  options.positional("run");
  options.named.add_options()("config", po::bool_switch(),
                              "print its resolved config, a file that can be run");
  options.results();
  options.json();
}

const Registration registration({"runs show", "RUN [OPTION]...",
                                 "Show how a run was made, its learning curves and its scores",
                                 "kdlab runs show smoke", declare, run});

}  // namespace
}  // namespace kdlab::runs_show
