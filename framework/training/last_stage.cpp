#include "framework/training/last_stage.h"

#include <algorithm>
#include <format>
#include <random>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/windows.h"

namespace kdlab {
namespace {

/// The head has no outputs for labels that the first stage never met. Relations with such a label are taken
/// out, and so are the documents with such an entity.
Documents with_known_labels(Documents documents, const TrainingJob& first) {
  const bool finds_relations = own_task(first.record.task) != Task::entities;
  const auto& entity_labels = finds_relations ? first.card.entity_types : first.card.types;
  std::erase_if(documents, [&](const Document& document) {
    return !std::ranges::all_of(document.entities, [&](const Entity& entity) {
      return std::ranges::binary_search(entity_labels, entity.label);
    });
  });
  for (Document& document : documents) {
    std::erase_if(document.relations, [&](const Relation& relation) {
      return relation.leaves_document() ||
             (finds_relations && !std::ranges::binary_search(first.card.types, relation.label));
    });
  }
  return documents;
}

/// Those that the model is trained on.
int count_annotations(const Documents& documents, const TrainingJob& job) {
  const Task task = own_task(job.record.task);
  int count = 0;
  for (const Document& document : documents) {
    if (task != Task::relations) count += std::ssize(document.entities);
    if (task != Task::entities)
      count += std::ranges::count(document.relations, false, &Relation::leaves_document);
  }
  return count;
}

/// Also allows what develop shows, except where that would change the head's tensors.
AnnotationSchema widened_schema(const TrainingJob& first, Documents documents) {
  std::ranges::copy(first.training, std::back_inserter(documents));
  AnnotationSchema schema = schema_of(documents, first.card.words, first.card.symmetric);
  schema.widest = first.card.schema.widest;
  schema.gaps = first.card.schema.gaps;
  return schema;
}

}  // namespace

TrainingJob plan_last_stage(const TrainingJob& first, const Corpus& corpus, int epochs) {
  Documents develop;
  std::ranges::transform(corpus.develop, std::back_inserter(develop), with_whole_entities);
  develop = split_windows(std::move(develop), window_of(first.card));
  const int annotations = count_annotations(develop, first);
  develop = with_known_labels(std::move(develop), first);
  if (develop.empty())
    throw InputError("develop_epochs: all of develop has entity labels that training lacks");

  TrainingJob job = first;
  job.stage = Stage::last;
  job.left_out = annotations - count_annotations(develop, first);
  job.start = {first.folder / "model", first.record.id};
  job.record.id = sha256(std::format("{}\nlast stage {}", first.record.id, epochs)).substr(0, 16);
  if (own_task(job.record.task) == Task::end_to_end) job.card.schema = widened_schema(first, develop);
  // The epochs are laid end to end as one, since each has other training documents.
  job.config.steps = 0;
  job.config.epochs = 1;
  job.config.evaluations = 1;
  // A gentle rate, since the model is trained already. docs/results.md has what was compared.
  job.config.learning_rate /= 2;
  job.config.warmup = 0.1;
  job.config.reordered_copies = 0;
  job.training.clear();
  std::mt19937_64 random(first.seed);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    std::ranges::copy(develop, std::back_inserter(job.training));
    std::ranges::sample(first.training, std::back_inserter(job.training), std::ssize(develop), random);
  }
  return job;
}

}  // namespace kdlab
