#pragma once

#include <ostream>

#include "framework/launch/launcher.h"
#include "framework/sweep/plan.h"
#include "framework/sweep/trial.h"

namespace kdlab {

/// Runs trials until a budget or the space is used up or the launcher is interrupted, and returns them by
/// number. A restart keeps the trials drawn so far, and does only what they lack; failed ones are tried
/// again. Hold the Claim on its sweep_folder(). Each trial's start and end are told to `progress`.
std::vector<Trial> run_sweep(SweepPlan& plan, const std::filesystem::path& results, Launcher& launcher,
                             std::ostream& progress);

}  // namespace kdlab
