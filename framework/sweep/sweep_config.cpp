#include "framework/sweep/sweep_config.h"

#include <cmath>

#include "datasets/io/input_error.h"
#include "framework/config/key.h"
#include "framework/sweep/read_space.h"
#include "metrics/metric.h"

namespace kdlab {

SweepConfig load_sweep_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides) {
  SweepConfig sweep{load_experiment(config, overrides)};
  const auto require = [&](bool holds, const std::string& fault) {
    if (!holds) throw InputError(sweep.experiment.file.string() + ": " + fault);
  };
  const toml::table table = load_table(config, "sweep", overrides);
  Rule metrics;
  for (const Metric& metric : all_metrics()) metrics.choices.emplace_back(metric.name);
  read_keys(table, "sweep",
            {{"objective", &sweep.objective, metrics},
             {"trials", &sweep.trials, at_least(0)},
             {"minutes", &sweep.minutes, between(0, 1'000'000)},
             {"sampler", &sweep.sampler.method, one_of({"grid", "random", "tpe"})},
             {"seed", &sweep.sampler.seed, at_least(0)},
             {"random_trials", &sweep.sampler.random_trials, at_least(1)},
             {"pruner", &sweep.pruner.method, one_of({"none", "median", "halving"})},
             {"prune_after", &sweep.pruner.after, between(0.001, 1)},
             {"prune_peers", &sweep.pruner.peers, at_least(1)},
             {"reduction", &sweep.pruner.reduction, between(2, 100)}},
            {"parameters"});

  const toml::node* parameters = table.get("parameters");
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
