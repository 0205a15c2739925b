#include "framework/pipeline/experiment.h"

#include <ATen/Parallel.h>

#include <algorithm>
#include <format>
#include <iostream>

#include "datasets/windows.h"
#include "framework/config/experiment.h"
#include "framework/models/interrupt.h"
#include "framework/pipeline/annotator.h"
#include "framework/store/claim.h"
#include "framework/store/predictions_file.h"
#include "framework/store/run_folder.h"
#include "framework/training/plan.h"
#include "framework/training/progress.h"
#include "metrics/survey.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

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
  if (stored) {
    job.record = *stored;
  } else if (job.stage == Stage::last) {
    const LabellerRecord first = read_labeller_record(job.start.folder.parent_path()).value();
    job.record.seconds = first.seconds;
    job.record.left_out = first.left_out;
    if (job.left_out > 0) {
      std::cerr << std::format("{}: {} develop annotations were left out for labels that training lacks\n",
                               job.record.task, job.left_out);
    }
  }
  LabellerRecord record = job.record;
  if (!record.finished && !record.diverged) {
    record = train(job, compute);
    if (record.left_out > 0 && job.stage != Stage::last) {
      std::cerr << std::format("{}: {} training annotations do not fit the {} labeller and were left out\n",
                               record.task, record.left_out, record.labeller);
    }
  }
  if (record.diverged) throw std::runtime_error(record.task + ": the loss or its gradient is not finite");
  return {record.task, job.folder / "model", cache_folder(job.folder, record.chosen_step)};
}

void mark_tentative(Documents& documents, double threshold) {
  for (Document& document : documents) {
    for (Relation& relation : document.relations) relation.tentative = relation.confidence < threshold;
  }
}

/// Says what is about to be predicted, and what of it is beyond the models' reach.
void announce(const EvaluationSet& set, int window) {
  std::cerr << std::format("predicting {}: {}\n", set.split, task_name(set.task));
  if (const int cut = count_labels(set.gold).cut_entities; set.task == Task::entities && cut > 0)
    std::cerr << std::format("{} entities that a sentence's end cuts count as missed\n", cut);
  if (const int beyond = count_beyond_window(set.gold, window); set.task != Task::entities && beyond > 0)
    std::cerr << std::format("{} relations across {} count as missed\n", beyond,
                             window > 0 ? "windows" : "sentences");
}

}  // namespace

void run_experiment(const fs::path& run_folder) {
  const Claim claim = claim_as_worker(run_folder, check_interrupt);
  const RunRequest request = read_run_request(run_folder);
  const Config& config = request.config;
  const Compute compute = set_up_compute(config.compute);
  const Corpus corpus = load_corpus(fetch_corpus(config.data), config.data);

  // At the commit that was recorded: the cached branch may have moved since.
  const EncoderConfig recorded{config.encoder.model, request.inputs.encoder_commit};
  const EncoderFiles encoder = needs_encoder(config) ? fetch_encoder(recorded) : EncoderFiles{};
  const fs::path results = fs::weakly_canonical(run_folder / "../..");
  int generation = request.fresh ? 0 : request.generation;
  std::vector<TrainingJob> jobs = plan_labellers(config, corpus, encoder, compute, results, generation);
  if (request.fresh) {
    while (std::ranges::any_of(jobs, [](const TrainingJob& job) { return fs::exists(job.folder); }))
      jobs = plan_labellers(config, corpus, encoder, compute, results, ++generation);
    settle_generation(run_folder, generation);
  }

  RunInfo info{.data_hash = corpus.hash,
               .encoder_commit = encoder.commit,
               .device = compute.device.str(),
               .precision = precision_name(compute.training),
               .threads = at::get_num_threads(),
               .sentence_rules = corpus.sentence_rules,
               .shared_sentences = corpus.shared_sentences};
  info.sentence_rules.window = window_of(jobs.front().card);
  for (const TrainingJob& job : jobs)
    (job.stage == Stage::first ? info.first_stages : info.labellers).push_back(job.record.id);
  write_run_info(run_folder, info);

  std::vector<ModelFolder> models;
  for (const TrainingJob& job : jobs) {
    const ModelFolder model = obtain_labeller(job, compute);
    if (job.stage != Stage::first) models.push_back(model);
  }

  const Stopwatch watch;
  Annotator annotator(models, decoding_of(config), compute);
  std::vector<std::pair<const EvaluationSet*, Documents>> answers;
  for (const EvaluationSet& set : corpus.sets) {
    if (request.develop_only && set.split != "develop") continue;
    announce(set, info.sentence_rules.window);
    answers.emplace_back(&set, annotator.answer(set, request.submission));
    if (set.task == Task::end_to_end) mark_tentative(answers.back().second, config.pooled_threshold);
  }
  // Only now, so that an interruption leaves an earlier result as it was.
  for (auto& [set, predicted] : answers) write_predictions(run_folder, *set, std::move(predicted));
  if (request.develop_only) remove_predictions(run_folder, "testing");
  info.prediction_seconds = watch.seconds();
  info.finished = true;
  write_run_info(run_folder, info);
}

}  // namespace kdlab
