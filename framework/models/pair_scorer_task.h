#pragma once

#include "framework/models/task.h"

namespace kdlab {

/// Subtask B in one encoder pass per sentence: the head scores every ordered entity pair from the same
/// states.
std::unique_ptr<Task> make_pair_scorer_task(const ModelCard& card);

}  // namespace kdlab
