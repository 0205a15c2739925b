#include "framework/sweep/sweep.h"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/store/claim.h"
#include "framework/store/database.h"
#include "framework/sweep/journal.h"
#include "reports/json.h"
#include "reports/sweep_table.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void declare_sweep(Options& options) {
  options.positional("config");
  options.named.add_options()(
      "set", po::value<std::vector<std::string>>()->default_value({}, "")->value_name("KEY=VALUE"),
      "override a key of the config, such as sweep.trials=40; may be repeated");
  options.named.add_options()("jobs", po::value<int>()->value_name("N"),
                              "run so many workers at a time (default: 1, or slurm.concurrency)");
  options.named.add_options()("slurm", po::bool_switch(), "run the trials as Slurm job arrays");
  options.results();
  options.json();
}

void sweep_command(const po::variables_map& values) {
  const std::filesystem::path file = values["config"].as<std::string>();
  const std::filesystem::path results = values["results"].as<std::string>();
  const auto& overrides = values["set"].as<std::vector<std::string>>();
  const bool on_slurm = values["slurm"].as<bool>();
  SweepConfig config = load_sweep_config(file, overrides);
  SlurmConfig slurm = load_slurm_config(file, overrides);
  const int jobs = values.contains("jobs") ? values["jobs"].as<int>() : on_slurm ? slurm.concurrency : 1;
  if (jobs < 1 || jobs > 1000) throw InputError("--jobs must be between 1 and 1000");
  slurm.concurrency = jobs;
  worker_path();
  const Database readable(results);  // refuses one from a newer kdlab before anything is written

  SweepPlan plan(std::move(config));
  const Claim claim(sweep_folder(results, plan.id()), [told = false]() mutable {
    if (!std::exchange(told, true)) std::cerr << "Another kdlab is running this sweep; waiting for it.\n";
  });
  const auto launcher = on_slurm ? slurm_launcher(slurm) : local_launcher(jobs, WorkerOutput::logged);
  const std::vector<Trial> trials = run_sweep(plan, results, *launcher, std::cerr);
  if (launcher->interrupted()) throw std::runtime_error("interrupted; run the same command again to go on");

  const Trial& best = *std::ranges::max_element(trials, {}, &Trial::score);
  if (!best.score()) throw std::runtime_error("no trial finished; trial 1: " + best.message);
  const std::string winner = plan.write_winner(results, best);
  const Database database(results);
  const SweepTable table = sweep_table(database, plan.id(), systems_of(database, database.named(plan.id())));
  if (values["json"].as<bool>()) {
    nlohmann::ordered_json json = sweep_json(table);
    json["winner"] = winner;
    std::cout << json_line(json);
  } else {
    std::cout << to_text({sweep_grid(table, "")}, terminal_takes_ansi())
              << "\nTo score the winner on the test set:\n  kdlab run " << shell_quoted(winner)
              << (values["results"].defaulted() ? "" : " --results " + shell_quoted(results)) << '\n';
  }
}

const Registration sweep_registration({
    .name = "sweep",
    .usage = "CONFIG [--set KEY=VALUE]... [--jobs N] [--slurm]",
    .summary = "Search a config's [sweep] table for the best settings on develop",
    .example = "kdlab sweep smoke-sweep --jobs 2",
    .declare = declare_sweep,
    .run = sweep_command,
});

}  // namespace
}  // namespace kdlab
