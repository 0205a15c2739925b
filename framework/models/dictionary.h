#pragma once

// The organisers' baseline. It remembers the last label of each entity's lower-cased text, and tags every
// whole-word occurrence; and the last label of each relation between two such texts with their labels.

#include "framework/models/labeller.h"

namespace kdlab {

void save_entity_dictionary(const std::filesystem::path& folder, const Sentences& training);
void save_relation_dictionary(const std::filesystem::path& folder, const Sentences& training);
std::unique_ptr<Labeller> load_dictionary(const std::filesystem::path& folder);

}  // namespace kdlab
