#pragma once

// The organisers' baseline. It remembers the last label of each entity's lower-cased text, and tags every
// whole-word occurrence; and the last label of each relation between two such texts with their labels.

#include "framework/models/model.h"

namespace kdlab {

void fit_dictionary(const std::filesystem::path& folder, const std::string& task, const Documents& sentences);
std::unique_ptr<Model> load_dictionary(const std::filesystem::path& folder, const Compute& compute);

}  // namespace kdlab
