#pragma once

#include "framework/training/train.h"

namespace kdlab {

/// The labellers that a config calls for, in order, but for those whose task the corpus does not pose.
/// Each has its folder under `results`, named by a hash of all that determines it, and of the
/// RunRequest::generation. A last stage follows its first.
std::vector<TrainingJob> plan_labellers(const Config& config, const Corpus& corpus,
                                        const EncoderFiles& encoder, const Compute& compute,
                                        const std::filesystem::path& results, int generation = 0);

}  // namespace kdlab
