#pragma once

#include "datasets/data_config.h"
#include "datasets/folder.h"
#include "datasets/io/input_error.h"

namespace kdlab {

struct Splits {
  Documents training;
  Documents develop;
  Documents testing;
};

/// The splits that the config or the files' paths name. Files that are in none are training, if nothing else
/// is. Notes where each split is from, or will be drawn from.
Splits read_named_splits(const std::filesystem::path& path, const DataConfig& config, Problems& problems);

/// Draws the splits that are empty from training, by document. Equal documents stay together, and a lone
/// document is split by sentence. Throws InputError, and changes nothing, if a split would stay empty.
void draw_missing_splits(Splits& splits, const DataConfig& config);

}  // namespace kdlab
