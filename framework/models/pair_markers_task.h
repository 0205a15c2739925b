#pragma once

#include "framework/models/task.h"

namespace kdlab {

/// The paper's subtask B: one marked copy of the sentence per ordered entity pair, in which the two entities'
/// words carry the relation as IOB tags. A pair takes the type, or none, with the highest mean probability
/// over those words.
std::unique_ptr<Task> make_pair_markers_task(const ModelCard& card, int room);

}  // namespace kdlab
