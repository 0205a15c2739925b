#pragma once

#include "datasets/corpus.h"
#include "framework/training/train.h"

namespace kdlab {

/// The job that trains the model of `first` on develop for so many epochs more, so that it takes on the
/// conventions of develop's annotators. As many training documents are mixed in, lest it forget theirs.
/// The job still lacks its folder.
TrainingJob plan_last_stage(const TrainingJob& first, const Corpus& corpus, int epochs);

}  // namespace kdlab
