#pragma once

// An encoder's config.json, against the table of families. Nothing here needs libtorch, so that a model can
// be refused before its weights are fetched.

#include <nlohmann/json.hpp>

#include "framework/config/encoder_family.h"

namespace kdlab {

/// The family's defaults, as a config.json.
nlohmann::json default_config(const EncoderFamily& family);

/// The family of a parsed config.json. Another architecture, or an option that kdlab lacks, is an InputError
/// that names it.
const EncoderFamily& encoder_family(const nlohmann::json& config);

/// The same, for a model that training is to start from: a decoder is refused too. One that kdlab has trained
/// has been an encoder since, whatever its config.json says.
const EncoderFamily& pretrained_family(const nlohmann::json& config);

}  // namespace kdlab
