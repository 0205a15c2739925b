#pragma once

#include "framework/config/config.h"
#include "framework/config/key.h"

namespace kdlab {

/// Every key of an experiment, those of one table together. The results point into the argument.
Keys keys_of(Config& config);

/// Those of [joint], and those of [entities] and [relations], whichever the config uses.
Keys every_key(Config& config);
bool is_joint_key(std::string_view name);
bool is_labeller_key(std::string_view name);
Keys keys_of(TrainingConfig& training);

}  // namespace kdlab
