#pragma once

#include "reports/report.h"

namespace kdlab {

/// What the page's scripts draw, as JSON that can stand inside a script element:
///   sweeps    as in the JSON report
///   curves    per system, its labellers
///   texts     by gold hash, the sentences without their annotations
///   answers   per row with breakdowns, its first seed's scenarios; their `sides` hold for each sentence the
///   gold
///             and the predicted side, each as [[[outcome, label, spans]...], [[outcome, label, head,
///             tail]...]]
std::string page_data(const Database& database, const Report& report);

}  // namespace kdlab
