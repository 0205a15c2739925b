#pragma once

#include "framework/models/task.h"

namespace kdlab {

/// The paper's subtask A: one example per sentence, with an IOB tag on each word's first piece.
std::unique_ptr<Task> make_iob_task(const ModelCard& card);

}  // namespace kdlab
