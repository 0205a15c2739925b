#pragma once

#include "framework/models/neural_labeller.h"
#include "framework/store/labeller_folder.h"

namespace kdlab {

struct TrainingJob {
  std::filesystem::path folder;  // the labeller's, which the caller has claimed
  LabellerRecord record;         // as last written, or with just id, task and labeller
  ModelCard card;
  EncoderFiles start;
  TrainingConfig config;
  std::int64_t seed = 1;
  Sentences training;
  Sentences develop;
  double checkpoint_seconds = 300;
};

/// The one training loop. It resumes from what the folder holds, and leaves the selected checkpoint in its
/// model/. Returns the record, finished or diverged. If interrupted, it saves its place and throws.
LabellerRecord train(const TrainingJob& job, const Compute& compute);

/// The Decoding::memo of a labeller's weights at one step.
std::filesystem::path memo_folder(const std::filesystem::path& labeller_folder, int step);

}  // namespace kdlab
