#pragma once

#include "framework/config/config.h"
#include "framework/config/key.h"

namespace kdlab {

/// Every key of an experiment, those of one table together. The results point into the argument.
Keys keys_of(Config& config);
Keys keys_of(TrainingConfig& training);

}  // namespace kdlab
