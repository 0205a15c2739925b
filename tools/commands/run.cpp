#include <algorithm>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/launch/run_pool.h"
#include "framework/store/database.h"
#include "framework/store/run_folder.h"
#include "framework/store/run_json.h"
#include "reports/table.h"
#include "tools/cli/command.h"

namespace kdlab::run_command {
namespace {

namespace fs = std::filesystem;

std::vector<Config> configs_by_seed(const Experiment& experiment, const std::vector<std::int64_t>& chosen) {
  std::vector<Config> configs;
  for (const std::int64_t seed : chosen.empty() ? experiment.seeds : chosen) {
    if (std::ranges::count(configs, seed, &Config::seed) > 0)
      throw InputError("--seeds: a seed is given twice");
    configs.push_back(with_overrides(experiment.config, {std::format("seed={}", seed)}, "--seeds"));
  }
  return configs;
}

void print_configs(const std::vector<Config>& configs, bool json) {
  Experiment experiment{.config = configs.front()};
  for (const Config& config : configs) {
    experiment.seeds.push_back(config.seed);
    if (!json) continue;
    nlohmann::ordered_json line;
    for (const Setting& setting : settings_of(config)) line[setting.key] = setting.value;
    std::cout << line << '\n';
  }
  if (!json) std::cout << to_toml(experiment, true);
}

void tell_finding(const std::string& id, const RunRequest& request, RunPool::Finding finding) {
  std::cerr << std::format(
      "Run {} ({}, seed {}){}\n", id, request.config.name, request.config.seed,
      finding == RunPool::Finding::busy              ? " is in the hands of another kdlab; waiting for it"
      : finding == RunPool::Finding::finished_before ? " has finished before; --fresh trains it again"
                                                     : "");
}

/// Returns the runs in the order of the requests. Throws if it is interrupted or its input is refused; other
/// endings are in the runs' statuses.
std::vector<Run> carry_out(Database& database, Launcher& launcher, const std::vector<RunRequest>& requests) {
  RunPool pool(database, launcher, tell_finding);
  std::vector<std::string> ids;
  ids.reserve(requests.size());
  for (const RunRequest& request : requests) ids.push_back(pool.add(request));
  std::vector<Run> runs(ids.size());
  while (pool.size() > 0) {
    for (const Run& run : pool.poll()) runs[std::ranges::find(ids, run.id) - ids.begin()] = run;
  }
  if (std::ranges::count(runs, Status::interrupted, &Run::status) > 0) {
    throw std::runtime_error(std::format("interrupted; to go on, give the same command again{}",
                                         requests.front().fresh ? " without --fresh" : ""));
  }
  if (pool.refusal()) throw InputError(*pool.refusal());
  return runs;
}

void print_results(const Database& database, const std::vector<Run>& runs, bool json) {
  const fs::path& results = database.results();
  const std::unordered_set<std::string> with_models = database.runs_with_models();
  std::vector<std::string> finished;
  for (const Run& run : runs) {
    if (json) std::cout << run_json(run, absolute(results), with_models.contains(run.id)) << '\n';
    if (run.status == Status::finished) finished.push_back(run.id);
  }
  if (finished.empty()) return;
  if (!json) std::cout << results_table(results, finished);
  std::cout.flush();
  std::cerr << "\nFor its full report: kdlab report";
  for (const std::string& id : finished) std::cerr << ' ' << id;
  if (results != "results") std::cerr << " --results " << shell_quoted(results);
  std::cerr << " --format html --out report.html\n";
}

void run(const po::variables_map& values) {
  const auto flag = [&](const char* name) { return values[name].as<bool>(); };
  const auto& overrides = values["set"].as<std::vector<std::string>>();
  const Experiment experiment = load_experiment(values["config"].as<std::string>(), overrides);
  const SlurmConfig slurm = load_slurm_config(experiment.file, overrides);
  const auto configs = configs_by_seed(experiment, values["seeds"].as<std::vector<std::int64_t>>());
  if (flag("dry-run")) return print_configs(configs, flag("json"));

  const RunInputs inputs = fetch_inputs(experiment.config);
  Database database(values["results"].as<std::string>(), Database::Access::write);
  std::vector<RunRequest> requests;
  requests.reserve(configs.size());
  for (const Config& config : configs) {
    requests.push_back({config, flag("develop-only"), flag("submission"), flag("fresh"), inputs});
  }
  const auto launcher = flag("slurm") ? slurm_launcher(slurm) : local_launcher(1, WorkerOutput::shown);
  std::vector<Run> runs = carry_out(database, *launcher, requests);

  std::string failures;
  for (Run& run : runs) {
    if (flag("develop-only"))
      std::erase_if(run.scores, [](const Score& score) { return score.split != "develop"; });
    if (run.status == Status::finished) continue;
    failures += std::format("{}run {} (seed {}) {}: {}", failures.empty() ? "" : "\n", run.id, run.seed,
                            status_name(run.status), run.message);
  }
  print_results(database, runs, flag("json"));
  if (!failures.empty()) throw std::runtime_error(failures);
}

void declare(Options& options) {
  options.positional("config");
  auto add = options.named.add_options();
  add("set", po::value<std::vector<std::string>>()->default_value({}, "")->value_name("KEY=VALUE"),
      "override a key of the config; may be repeated");
  add("seeds",
      po::value<std::vector<std::int64_t>>()->multitoken()->default_value({}, "")->value_name("N..."),
      "run once with each of these seeds");
  add("dry-run", po::bool_switch(), "check the config and print every key of it; download and run nothing");
  add("develop-only", po::bool_switch(), "leave the testing split alone");
  add("fresh", po::bool_switch(), "train again, whatever has been trained before");
  add("submission", po::bool_switch(), "also predict the sentences that are not scored");
  add("slurm", po::bool_switch(), "run each seed as a Slurm task, with the config's [slurm] table");
  options.results();
  options.json();
}

const Registration registration({"run", "CONFIG [OPTION]...", "Train, predict and score an experiment",
                                 "kdlab run smoke --seeds 1 2 3 --set entities.learning_rate=0.003", declare,
                                 run});

}  // namespace
}  // namespace kdlab::run_command
