#pragma once

// What the files of `kdlab score` share.

#include <nlohmann/json_fwd.hpp>

#include "metrics/counts.h"
#include "tools/cli/command.h"

namespace kdlab::score_command {

/// A score as the organisers' Python prints it, where 1 is "1.0".
std::string with_point(std::string number);

/// Recall, precision and F1, as the organisers' script names them.
void add_scores(nlohmann::ordered_json& json, const Tally& tally);
void print_tally(const Tally& tally);

/// `score --gold --submit`
void score_submission(const po::variables_map& values);

}  // namespace kdlab::score_command
