#pragma once

#include "framework/models/neural_model.h"
#include "framework/store/labeller_folder.h"
#include "metrics/metric.h"

namespace kdlab {

/// With `develop_epochs` a model is trained in two jobs. The last starts from the first's model, head and
/// all.
enum class Stage { only, first, last };

struct TrainingJob {
  std::filesystem::path folder;  // the labeller's, which the caller has claimed
  LabellerRecord record;         // as last written, or with just id, task and labeller
  ModelCard card;
  EncoderFiles start;
  Stage stage = Stage::only;
  TrainingConfig config;
  std::int64_t seed = 1;
  Documents training;  // each is what the head reads at once: a sentence or a window
  int left_out = 0;    // annotations that planning took out of `training`; in a last stage, develop's
  Documents develop;
  Protocol protocol = Protocol::standard;  // whose metrics thresholds are fitted for
  double checkpoint_seconds = 300;
};

/// Trains a model of any kind. It resumes from what the folder holds, and leaves the selected checkpoint in
/// its model/. Returns the record, finished or diverged. If interrupted, it saves a checkpoint and throws.
LabellerRecord train(const TrainingJob& job, const Compute& compute);

/// The develop documents, cut into sentences as they are for this task.
Documents develop_for(const TrainingJob& job, Task task);

/// The network's annotations of those.
Documents answer_develop(const Network& network, const TrainingJob& job, const Decoding& decoding);

/// What checkpoints are chosen by: the standard metric of the job's task on develop, with no decoding
/// settings. For a model of both tasks, the entities and the relations are pooled.
Tally score_on_develop(const Network& network, const TrainingJob& job,
                       const std::filesystem::path& cache = {});

/// The Decoding::cache of a labeller's weights at one step.
std::filesystem::path cache_folder(const std::filesystem::path& labeller_folder, int step);

}  // namespace kdlab
