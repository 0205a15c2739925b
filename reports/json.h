#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/sweep_table.h"

namespace kdlab {

/// Raised when a field of the JSON that reports and comparisons print changes its meaning or goes.
inline constexpr int report_json_version = 1;

/// As both the JSON report and the page hold it.
nlohmann::ordered_json sweep_json(const SweepTable& sweep);

/// One line, in which any bytes that are not UTF-8, as a folder's name may have, are replaced.
std::string json_line(const nlohmann::ordered_json& value);

}  // namespace kdlab
