#include "framework/sweep/plan.h"

#include <algorithm>
#include <format>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/sources.h"
#include "framework/sweep/journal.h"

namespace kdlab {
namespace {

std::string search_signature(const SweepConfig& sweep) {
  const auto& [sampler, seed, random_trials] = sweep.sampler;
  const auto& [pruner, after, peers, reduction] = sweep.pruner;
  std::string text = std::format("{} {} {} {} {} {} {} {}\n", sweep.scenario, sampler, seed, random_trials,
                                 pruner, after, peers, reduction);
  for (const std::int64_t run_seed : sweep.experiment.seeds) text += std::format("{} ", run_seed);
  for (const SweepParameter& parameter : sweep.space) {
    text += std::format("\n{} {} {} {}", parameter.key, parameter.low, parameter.high, parameter.log);
    for (const std::string& choice : parameter.choices) text += ' ' + choice;
  }
  return text;
}

void require_objective(const Config& config, int objective) {
  const Corpus corpus = load_corpus(fetch_corpus(config.data), config.data);
  std::string present;
  for (const Scenario& scenario : corpus.scenarios) {
    if (scenario.split != "develop") continue;
    if (scenario.number == objective) return;
    present += std::format(" \"scenario{}\"", scenario.number);
  }
  throw InputError(std::format("{} has no develop scenario {}; sweep.objective can be:{}", config.data.corpus,
                               objective, present));
}

}  // namespace

SweepPlan::SweepPlan(SweepConfig config) : config_(std::move(config)) {
  // A corpus or an encoder that every trial replaces is not fetched.
  const auto names_input = [](const SweepParameter& p) {
    return p.key == "data.corpus" || p.key.starts_with("encoder.");
  };
  Config first = config_.experiment.config;
  for (const SweepParameter& parameter : config_.space) {
    if (names_input(parameter))
      first = with_overrides(first, {parameter.key + '=' + parameter.choices.at(0)});
  }
  require_objective(first, config_.scenario);
  const std::string signature =
      run_group({.config = first, .inputs = inputs(first)}) + search_signature(config_);
  for (const SweepParameter& parameter : config_.space) {
    if (!names_input(parameter)) continue;
    for (const std::string& choice : parameter.choices)
      inputs(with_overrides(first, {parameter.key + '=' + choice}));
  }
  id_ = first.name;
  std::ranges::replace(id_, '/', '_');
  id_ += '-' + sha256(signature).substr(0, 6);
}

Config SweepPlan::config_with(const Values& values) const {
  return with_overrides(config_.experiment.config, overrides_of(config_.space, values),
                        "its values do not go together");
}

std::vector<RunRequest> SweepPlan::requests(int trial, const Values& values) {
  RunRequest request{.config = config_with(values), .develop_only = true, .sweep = id_, .trial = trial};
  request.inputs = inputs(request.config);
  std::vector<RunRequest> all(config_.experiment.seeds.size(), request);
  for (size_t i = 0; i < all.size(); ++i) all[i].config.seed = config_.experiment.seeds[i];
  return all;
}

std::filesystem::path SweepPlan::write_winner(const std::filesystem::path& results,
                                              const Trial& trial) const {
  Config config = config_with(trial.values);
  config.name += "-best";
  const std::string text = to_toml(Experiment{.config = config, .seeds = config_.experiment.seeds});
  std::filesystem::path file = sweep_folder(results, id_) / "best.toml";
  write_file(file, std::format("# Trial {} of the sweep {}: F1 {:.3f} in develop scenario {}.\n{}",
                               trial.number, id_, *trial.score(), config_.scenario, text));
  return file;
}

RunInputs SweepPlan::inputs(const Config& config) {
  for (const auto& [other, inputs] : fetched_) {
    if (other.data == config.data && other.encoder.model == config.encoder.model &&
        other.encoder.revision == config.encoder.revision && needs_encoder(other) == needs_encoder(config)) {
      return inputs;
    }
  }
  return fetched_.emplace_back(config, fetch_inputs(config)).second;
}

}  // namespace kdlab
