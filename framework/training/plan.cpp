#include "framework/training/plan.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "datasets/io/files.h"
#include "datasets/windows.h"
#include "framework/config/signature.h"
#include "framework/training/last_stage.h"

namespace kdlab {
namespace {

template <class Annotation>
std::vector<std::string> types_in(const Documents& sentences,
                                  std::vector<Annotation> Document::* annotations) {
  std::set<std::string> types;
  for (const Document& sentence : sentences) {
    for (const Annotation& annotation : sentence.*annotations) types.insert(annotation.label);
  }
  return {types.begin(), types.end()};
}

/// What is left at its default adds nothing, so that a new setting changes no stored labeller's id.
std::string labeller_id(const TrainingJob& job, const ModelConfig& model, const Compute& compute) {
  std::string key = std::format("{}\n{}\n{}\n{}\n", results_version, model.task, model.labeller,
                                hash_documents(job.training));
  if (!needs_encoder(model)) return sha256(key).substr(0, 16);
  HeadSettings others = model.head;
  const auto take = [&](const char* name, double otherwise) {
    const auto entry = others.extract(name);
    return entry ? entry.mapped() : otherwise;
  };
  // int16 only rounds the matmuls of fp32 a little more, so either continues the other's checkpoints.
  const Precision precision = compute.training == Precision::int16 ? Precision::fp32 : compute.training;
  key += std::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", training_signature(job.config), take("keep_unrelated", 1),
                     take("per_head_layers", 0), job.seed, precision_name(precision), job.start.commit,
                     hash_documents(job.develop));
  for (const auto& [name, value] : others) key += std::format("\n{}={}", name, value);
  for (const std::string& label : job.card.symmetric) key += "\nsymmetric " + label;
  if (job.protocol == Protocol::challenge) key += "\nchallenge";
  if (!compute.device.is_cpu()) key += "\ncuda";
  return sha256(key + reading_signature(model, job.training, {&job.develop})).substr(0, 16);
}

TrainingJob plan_labeller(const ModelConfig& model, const Config& config, const Corpus& corpus,
                          const EncoderFiles& start, const Compute& compute) {
  TrainingJob job{.record = {.task = model.task, .labeller = model.labeller},
                  .card = {.labeller = model.labeller, .words = model.training.words, .settings = model.head},
                  .start = start,
                  .config = model.training,
                  .seed = config.seed,
                  .develop = corpus.develop,
                  .checkpoint_seconds = config.compute.checkpoint_seconds};
  const Task task = own_task(model.task);
  if (config.develop_epochs > 0 && needs_encoder(model)) job.stage = Stage::first;
  Documents documents = job.stage == Stage::first ? corpus.training : training_documents(config, corpus);
  // A model that training never shows a sentence's context does not read it in new text either.
  // The lines of the challenge's files have nothing to do with each other.
  const EvaluationSet& any_set = corpus.sets.front();
  const bool has_context = !any_set.official_layout && std::ranges::any_of(documents, [](const Document& d) {
    return sentence_count(d) > 1;
  });
  if (task == Task::end_to_end && !has_context) job.card.settings["window"] = 0;
  std::set<std::u32string> seen;
  for (Document& input : split_windows(std::move(documents), window_of(job.card))) {
    if (!model.training.drop_repeats || seen.insert(input.text).second)
      job.training.push_back(std::move(input));
  }
  const bool finds_relations = task != Task::entities;
  if (finds_relations) job.card.symmetric = any_set.symmetric;
  job.develop = develop_for(job, task);
  if (task == Task::end_to_end) {
    job.card.symmetric.emplace(same_as);
    job.protocol = leading_protocol(any_set.official_layout);
  }
  job.record.id = labeller_id(job, model, compute);

  for (Document& input : job.training) {
    const int beyond = std::erase_if(input.relations, std::mem_fn(&Relation::leaves_document));
    if (finds_relations) job.left_out += beyond;
  }
  job.card.types = types_in(job.training, &Document::entities);
  if (finds_relations)
    job.card.entity_types = std::exchange(job.card.types, types_in(job.training, &Document::relations));
  if (task == Task::end_to_end) job.card.schema = schema_of(job.training, job.card.words, job.card.symmetric);
  return job;
}

}  // namespace

std::vector<TrainingJob> plan_labellers(const Config& config, const Corpus& corpus,
                                        const EncoderFiles& encoder, const Compute& compute,
                                        const std::filesystem::path& results, int generation) {
  std::vector<TrainingJob> jobs;
  const auto add = [&](TrainingJob job) {
    if (generation > 0) job.record.id += std::format("-{}", generation);
    job.folder = labeller_folder(results, job.record.id);
    jobs.push_back(std::move(job));
  };
  EncoderFiles previous;
  for (const ModelConfig& model : models_of(config)) {
    if (std::ranges::none_of(corpus.sets,
                             [&](const EvaluationSet& set) { return serves(model.task, set.task); }))
      continue;
    add(plan_labeller(model, config, corpus, model.starts_from_previous ? previous : encoder, compute));
    previous = {jobs.back().folder / "model", jobs.back().record.id};
    if (jobs.back().stage == Stage::first) add(plan_last_stage(jobs.back(), corpus, config.develop_epochs));
  }
  return jobs;
}

}  // namespace kdlab
