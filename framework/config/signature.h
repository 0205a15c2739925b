#pragma once

#include <string>

#include "framework/config/config.h"

namespace kdlab {

/// Raised whenever a change to training, decoding or scoring changes results, so that no older one is reused.
inline constexpr int results_version = 2;

/// Every key with its value, as text that is equal exactly when the settings are.
std::string training_signature(const TrainingConfig& training);

/// The same for all keys of a config that bear on its results. Left out are the seed, the keys that only
/// say where the corpus and the encoder are, and those that only affect speed.
std::string config_signature(const Config& config);

}  // namespace kdlab
