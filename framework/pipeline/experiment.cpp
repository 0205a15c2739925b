#include "framework/pipeline/experiment.h"

#include <ATen/Parallel.h>

#include <format>
#include <iostream>

#include "framework/config/experiment.h"
#include "framework/models/dictionary.h"
#include "framework/models/interrupt.h"
#include "framework/pipeline/annotator.h"
#include "framework/store/claim.h"
#include "framework/store/run_folder.h"
#include "framework/training/plan.h"
#include "framework/training/progress.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

void forget_labeller(const fs::path& folder) {
  const Claim claim(folder, check_interrupt);
  // The record goes first: without it, training starts anew. Other runs use the old model until it is
  // replaced.
  fs::remove(folder / "record.json");
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (path.filename() != Claim::file_name && path.filename() != "model") fs::remove_all(path);
  }
}

LabellerRecord memorise(const TrainingJob& job) {
  const Stopwatch watch;
  (job.record.task == "entities" ? save_entity_dictionary : save_relation_dictionary)(job.folder / "model",
                                                                                      job.training);
  LabellerRecord record = job.record;
  record.seconds = watch.seconds();
  record.finished = true;
  write_labeller_record(job.folder, record);
  return record;
}

/// Trains the labeller unless it is there already, waiting for whoever else is at it.
ModelFolder obtain_labeller(TrainingJob job, const Compute& compute) {
  bool told = false;
  const Claim claim(job.folder, [&] {
    if (!std::exchange(told, true))
      std::cerr << job.record.task + ": waiting for another run of this labeller\n";
    check_interrupt();
  });
  const auto stored = read_labeller_record(job.folder);
  if (!stored || stored->finished) fs::remove(job.folder / "last.safetensors");
  if (stored) job.record = *stored;
  LabellerRecord record = job.record;
  if (!record.finished && !record.diverged) {
    record = job.card.labeller == "dictionary" ? memorise(job) : train(job, compute);
    if (record.left_out > 0) {
      std::cerr << std::format("{}: {} training annotations do not fit the {} labeller and were left out\n",
                               record.task, record.left_out, record.labeller);
    }
  }
  if (record.diverged) throw std::runtime_error(record.task + ": the loss or its gradient is not finite");
  return {job.folder / "model", memo_folder(job.folder, record.chosen_step)};
}

/// One sentence per gold one. The scored ones are predicted on their own, so that `all` cannot change a
/// score.
Sentences predict_scenario(Annotator& annotator, const Scenario& scenario, bool all) {
  Sentences predicted;
  std::array<std::vector<int>, 2> groups;
  for (const Sentence& gold : scenario.gold) {
    groups[is_scored(scenario, gold) ? 0 : 1].push_back(std::ssize(predicted));
    predicted.push_back({.text = gold.text, .source = gold.source, .language = gold.language});
    if (scenario.number == 3) predicted.back().entities = gold.entities;
  }
  for (const std::vector<int>& group : std::span(groups).first(all ? 2 : 1)) {
    Sentences sentences;
    for (const int index : group) sentences.push_back(predicted[index]);
    scenario.number == 2 ? annotator.find_entities(sentences)
                         : annotator.annotate(sentences, scenario.number == 3);
    for (std::size_t i = 0; i < group.size(); ++i) predicted[group[i]] = std::move(sentences[i]);
  }
  return predicted;
}

}  // namespace

void run_experiment(const fs::path& run_folder) {
  const Claim claim = claim_as_worker(run_folder, check_interrupt);
  const RunRequest request = read_run_request(run_folder);
  const Config& config = request.config;
  const Compute compute = set_up_compute(config.compute);
  const Corpus corpus = load_corpus(fetch_corpus(config.data), config.data);

  const EncoderFiles encoder = needs_encoder(config) ? fetch_encoder(config.encoder) : EncoderFiles{};
  const fs::path results = fs::weakly_canonical(run_folder / "../..");
  const std::vector<TrainingJob> jobs = plan_labellers(config, corpus, encoder, compute, results);

  RunInfo info{.data_hash = corpus.hash,
               .encoder_commit = encoder.commit,
               .device = compute.device.str(),
               .precision = precision_name(compute.training),
               .threads = at::get_num_threads()};
  for (const TrainingJob& job : jobs) {
    info.labellers.push_back(job.record.id);
    if (request.fresh) forget_labeller(job.folder);
  }
  write_run_info(run_folder, info);

  const ModelFolder entities = obtain_labeller(jobs[0], compute);
  const auto relations = jobs.size() > 1 ? std::optional(obtain_labeller(jobs[1], compute)) : std::nullopt;

  const Stopwatch watch;
  Annotator annotator(entities, relations, compute,
                      {config.entities.min_confidence, config.relations.none_bias_given,
                       config.relations.none_bias_predicted});
  for (const Scenario& scenario : corpus.scenarios) {
    if (request.develop_only && scenario.split != "develop") continue;
    std::cerr << std::format("predicting {}, scenario {}\n", scenario.split, scenario.number);
    std::size_t crossing = 0;
    for (const Sentence& gold : scenario.gold) crossing += gold.crossing.size();
    if (crossing > 0 && scenario.number != 2)
      std::cerr << std::format("{} relations across sentences count as missed\n", crossing);
    write_scenario(run_folder, scenario, predict_scenario(annotator, scenario, request.submission));
  }
  info.prediction_seconds = watch.seconds();
  info.finished = true;
  write_run_info(run_folder, info);
}

}  // namespace kdlab
