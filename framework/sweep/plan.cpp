#include "framework/sweep/plan.h"

#include <algorithm>
#include <format>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/sources.h"
#include "framework/sweep/journal.h"

namespace kdlab {
namespace {

std::string search_signature(const SweepConfig& sweep, const Metric& objective) {
  const auto& [sampler, seed, random_trials] = sweep.sampler;
  const auto& [pruner, after, peers, reduction] = sweep.pruner;
  std::string text =
      std::format("{} {} {} {} {} {} {} {}\n",
                  objective.scenario > 0 ? std::to_string(objective.scenario) : std::string(objective.name),
                  sampler, seed, random_trials, pruner, after, peers, reduction);
  for (const std::int64_t run_seed : sweep.experiment.seeds) text += std::format("{} ", run_seed);
  for (const SweepParameter& parameter : sweep.space) {
    text += std::format("\n{} {} {} {}", parameter.key, parameter.low, parameter.high, parameter.log);
    for (const std::string& choice : parameter.choices) text += ' ' + choice;
  }
  return text;
}

/// The metric of that name, or else the corpus's leading one for the most that it annotates.
const Metric& objective_on(const Corpus& corpus, const std::string& name, const std::string& corpus_name) {
  const EvaluationSet& first = corpus.sets.front();
  if (name.empty()) return main_metric(leading_protocol(first.official_layout), first.task);
  std::string present;
  for (const Metric& metric : all_metrics()) {
    if (std::ranges::count(corpus.sets, metric.task, &EvaluationSet::task) == 0) continue;
    if (metric.name == name) return metric;
    present += std::format(" \"{}\"", metric.name);
  }
  throw InputError(
      std::format("{} has nothing to measure {} on; sweep.objective can be:{}", corpus_name, name, present));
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
  objective_ = &objective_on(corpus(first.data), config_.objective, first.data.corpus);
  develop_hash_ = develop_hash(first);
  const std::string signature =
      run_group({.config = first, .inputs = inputs(first)}) + search_signature(config_, *objective_);
  for (const SweepParameter& parameter : config_.space) {
    if (!parameter.key.starts_with("data.") && !names_input(parameter)) continue;
    for (const std::string& value :
         parameter.choices.empty() ? evenly_spaced(parameter, 2) : parameter.choices) {
      const Config other = with_overrides(first, {parameter.key + '=' + value});
      require_same_develop(other, "sweeping " + parameter.key);
      inputs(other);
    }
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
  require_same_develop(request.config, "its values");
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
  write_file(file, std::format("# Trial {} of the sweep {}: F1 {:.3f} in {} on develop.\n{}", trial.number,
                               id_, *trial.score(), objective_->name, text));
  return file;
}

const Corpus& SweepPlan::corpus(const DataConfig& data) {
  for (const auto& [known, corpus] : corpora_) {
    if (known == data) return corpus;
  }
  return corpora_.emplace_back(data, load_corpus(fetch_corpus(data), data)).second;
}

RunInputs SweepPlan::inputs(const Config& config) {
  if (!needs_encoder(config)) return inputs_of(config, corpus(config.data), "");
  std::string& commit = encoder_commits_[{config.encoder.model, config.encoder.revision}];
  if (commit.empty()) commit = fetch_encoder(config.encoder).commit;
  return inputs_of(config, corpus(config.data), commit);
}

std::string SweepPlan::develop_hash(const Config& config) {
  for (const EvaluationSet& set : corpus(config.data).sets) {
    if (set.split == "develop" && set.task == objective_->task)
      return comparable_hash(*objective_, hash_documents(set.gold), set.symmetric);
  }
  return "";
}

void SweepPlan::require_same_develop(const Config& config, const std::string& cause) {
  if (config.data == corpora_.front().first || develop_hash(config) == develop_hash_) return;
  throw InputError(cause +
                   " would score trials on different develop sets, and such scores cannot be ranked; "
                   "use `kdlab run` for each value");
}

}  // namespace kdlab
