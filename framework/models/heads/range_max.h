#pragma once

#include "framework/models/encoded.h"

namespace kdlab {

/// For each i, the elementwise maximum of the rows from first[i] to last[i], inclusive, or zeros where
/// last[i] is the lower. rows [n, width] -> [ranges, width]
Tensor range_max(const Encoded& batch, const Tensor& rows, const std::vector<int>& first,
                 const std::vector<int>& last);

}  // namespace kdlab
