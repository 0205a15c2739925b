#pragma once

#include "framework/models/head.h"

namespace kdlab {

/// Writes config.json and the tokenizer's files into `folder`: those of the encoder in `source`, with the
/// new markers added, and the head's labels if it is a token classifier.
void write_transformers_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                              const Head& head, const std::vector<Marker>& new_markers);

}  // namespace kdlab
