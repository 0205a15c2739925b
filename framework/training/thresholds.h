#pragma once

#include "framework/training/train.h"

namespace kdlab {

/// The joint model's thresholds that score best on develop, by the names of their keys. That of entities
/// comes first, since relations are found between them. Needs Network::prepare_prediction().
HeadSettings fit_thresholds(const Network& network, const TrainingJob& job);

}  // namespace kdlab
