#pragma once

#include <string>

#include "framework/config/models.h"

namespace kdlab {

/// Raised whenever a change to training, decoding or scoring changes results, so that no older one is reused.
inline constexpr int results_version = 2;

/// Every key with its value, as text that is equal exactly when the settings are.
std::string training_signature(const TrainingConfig& training);

/// The same for all keys of a config that bear on its results. Left out are the seed, the keys that only
/// say where the corpus and the encoder are, and those that only affect speed.
std::string config_signature(const Config& config);

/// What a model sees of its documents beyond the text and annotations that their hash covers: the tokens that
/// their files gave, the composed form of their accents, and the languages that steer reordering. Empty where
/// none of these makes a difference, as for most corpora.
std::string reading_signature(const ModelConfig& model, const Documents& training,
                              const std::vector<const Documents*>& scored);

}  // namespace kdlab
