#pragma once

#include "framework/config/config.h"
#include "framework/config/tables.h"
#include "framework/sweep/space.h"

namespace kdlab {

/// Reads [sweep.parameters], and checks each choice and each end of a range as a setting of `base`.
/// A `grid` cannot have a range of real numbers. Throws InputError.
Space read_space(const toml::table& parameters, const Config& base, bool grid);

}  // namespace kdlab
