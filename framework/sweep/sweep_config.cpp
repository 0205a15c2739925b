#include "framework/sweep/sweep_config.h"

#include <cmath>

#include "datasets/io/input_error.h"
#include "framework/config/table_reader.h"
#include "framework/sweep/read_space.h"

namespace kdlab {

SweepConfig load_sweep_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides) {
  SweepConfig sweep{load_experiment(config, overrides)};
  const auto require = [&](bool holds, const std::string& fault) {
    if (!holds) throw InputError(sweep.experiment.file.string() + ": " + fault);
  };
  const toml::table table = load_table(config, "sweep", overrides);
  TableReader reader(table, "sweep");
  std::string objective = "scenario1";
  reader.read("objective", objective, {"scenario1", "scenario2", "scenario3"});
  sweep.scenario = objective.back() - '0';
  reader.read("trials", sweep.trials, 0);
  reader.read("minutes", sweep.minutes, 0, 1'000'000);
  reader.read("sampler", sweep.sampler.method, {"grid", "random", "tpe"});
  reader.read("seed", sweep.sampler.seed, 0);
  reader.read("random_trials", sweep.sampler.random_trials, 1);
  reader.read("pruner", sweep.pruner.method, {"none", "median", "halving"});
  reader.read("prune_after", sweep.pruner.after, 0.001, 1);
  reader.read("prune_peers", sweep.pruner.peers, 1);
  reader.read("reduction", sweep.pruner.reduction, 2, 100);
  const toml::node* parameters = reader.find("parameters");
  reader.refuse_leftovers();

  if (parameters && !parameters->is_table()) refuse(*parameters, "sweep.parameters must be a table");
  const Config& base = sweep.experiment.config;
  if (parameters) sweep.space = read_space(*parameters->as_table(), base, sweep.sampler.method == "grid");
  require(!sweep.space.empty(),
          "there is nothing to sweep: add a table [sweep.parameters] with lines such as entities.epochs = "
          "[3, 5]");
  require(sweep.trials > 0 || sweep.minutes > 0 || std::isfinite(space_size(sweep.space)),
          "this sweep would never end: give it sweep.trials or sweep.minutes");
  require(!base.train_on_develop, "a sweep chooses on develop, and so cannot have train_on_develop");
  return sweep;
}

}  // namespace kdlab
