#pragma once

#include <span>

#include "framework/config/encoder_family.h"

namespace kdlab {

/// Holds the GPU path against the plain kernels on the CPU in fp32, for each family, head and precision.
/// Prints a table, and returns how many of its checks failed.
int compare_with_cpu(std::span<const EncoderFamily> families);

}  // namespace kdlab
