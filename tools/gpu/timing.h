#pragma once

#include "framework/encoder/architecture.h"

namespace kdlab {

/// For each line "BATCH_SIZE FILE" of standard input, trains on the file's sentences in bf16, or predicts
/// them, and prints the seconds that it took. The file has a line of piece ids per sentence, all below
/// `pieces_in_use`.
void serve_timings(const Architecture& architecture, int pieces_in_use, bool trains);

}  // namespace kdlab
