#include "framework/training/plan.h"

#include <format>
#include <set>
#include <utility>

#include "datasets/io/files.h"
#include "framework/config/signature.h"

namespace kdlab {
namespace {

template <class Annotation>
std::vector<std::string> types_in(const Sentences& sentences,
                                  std::vector<Annotation> Sentence::* annotations) {
  std::set<std::string> types;
  for (const Sentence& sentence : sentences) {
    for (const Annotation& annotation : sentence.*annotations) types.insert(annotation.label);
  }
  return {types.begin(), types.end()};
}

std::string labeller_id(const TrainingJob& job, const Compute& compute) {
  std::string key = std::format("{}\n{}\n{}\n{}\n", results_version, job.record.task, job.card.labeller,
                                hash_sentences(job.training));
  if (job.card.labeller != "dictionary") {
    key += std::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", training_signature(job.config), job.card.keep_unrelated,
                       job.card.per_head_layers, job.seed, precision_name(compute.training), job.start.commit,
                       hash_sentences(job.develop));
  }
  return sha256(key).substr(0, 16);
}

}  // namespace

std::vector<TrainingJob> plan_labellers(const Config& config, const Corpus& corpus,
                                        const EncoderFiles& encoder, const Compute& compute,
                                        const std::filesystem::path& results) {
  Sentences training = corpus.training;
  if (config.train_on_develop) training.insert(training.end(), corpus.develop.begin(), corpus.develop.end());
  const auto plan = [&](const std::string& task, const ModelCard& card, const TrainingConfig& settings,
                        const EncoderFiles& start) {
    TrainingJob job{.record = {.task = task, .labeller = card.labeller},
                    .card = card,
                    .start = start,
                    .config = settings,
                    .seed = config.seed,
                    .develop = corpus.develop,
                    .checkpoint_seconds = config.compute.checkpoint_seconds};
    job.card.words = settings.words;
    std::set<std::string_view> seen;
    for (const Sentence& sentence : training) {
      if (!settings.drop_repeats || seen.insert(sentence.text).second) job.training.push_back(sentence);
    }
    job.card.types = types_in(job.training, &Sentence::entities);
    if (task == "relations")
      job.card.entity_types = std::exchange(job.card.types, types_in(job.training, &Sentence::relations));
    job.record.id = labeller_id(job, compute);
    job.folder = labeller_folder(results, job.record.id);
    return job;
  };

  std::vector<TrainingJob> jobs;
  jobs.push_back(plan("entities", {.labeller = config.entities.labeller}, config.entities.training, encoder));
  if (std::ranges::any_of(corpus.scenarios, [](const Scenario& scenario) { return scenario.number != 2; })) {
    const RelationConfig& relations = config.relations;
    const EncoderFiles parent{.folder = jobs[0].folder / "model", .commit = jobs[0].record.id};
    const ModelCard card{
        .labeller = relations.labeller,
        .keep_unrelated = relations.labeller == "pair-markers" ? relations.keep_unrelated : 1,
        .per_head_layers = relations.labeller == "pair-scorer" ? relations.per_head_layers : 0};
    jobs.push_back(
        plan("relations", card, relations.training, relations.start_from_entities ? parent : encoder));
  }
  return jobs;
}

}  // namespace kdlab
