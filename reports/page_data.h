#pragma once

#include "reports/report.h"

namespace kdlab {

/// What the page's scripts draw, as JSON that can stand inside a script element:
///   sweeps    as in the JSON report
///   curves    per system, its labellers
///   texts     by gold hash, the sentences without their annotations
///   answers   per row with breakdowns, its first seed by each metric. Their `sides` hold for each sentence
///             the gold and the predicted side, each as [entities, relations]: lists of
///             [outcome, label, spans] and of [outcome, label, head, tail]. An end in another sentence is -1,
///             and such a tail's words follow it.
std::string page_data(const Database& database, const Report& report);

/// The same JSON in a form that may stand in a script element.
std::string script_safe(const std::string& json);

}  // namespace kdlab
