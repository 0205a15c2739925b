#pragma once

#include "framework/models/task.h"

namespace kdlab {

/// Writes config.json and the tokenizer's files into `folder`: those of the encoder in `source`, with the
/// task's labels and markers added.
void write_transformers_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                              const Task& task);

}  // namespace kdlab
