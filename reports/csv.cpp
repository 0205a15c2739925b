#include <format>

#include "reports/report.h"

namespace kdlab {
namespace {

/// A spreadsheet would run text that starts like a formula, quoted or not, so an apostrophe goes before it.
std::string csv_text(std::string_view text) {
  std::string field = on_one_line(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(field[first]) != std::string_view::npos) {
    field.insert(0, "'");
  }
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// Four fields: the mean, the deviation and the interval's ends.
std::string csv_estimate(const Estimate& estimate) {
  return std::format("{},{},{},{}", decimals(estimate.mean),
                     estimate.deviation ? decimals(*estimate.deviation) : "",
                     estimate.interval ? decimals(estimate.interval->low) : "",
                     estimate.interval ? decimals(estimate.interval->high) : "");
}

void append_records(std::string& out, const std::string& start, const MetricResult& result,
                    const std::string& end) {
  const auto append = [&](const MetricResult& part, const std::string& by, const std::string& name) {
    out += std::format("{},{},{},{},{},{},{},{},{}\n", start, csv_estimate(part.precision),
                       csv_estimate(part.recall), csv_estimate(part.f1),
                       part.strict_f1 ? decimals(part.strict_f1->mean) : "", by, csv_text(name), end,
                       part.macro_f1 ? decimals(part.macro_f1->mean) : "");
  };
  append(result, "", "");
  if (!result.breakdown) return;
  for (const auto& [by, tallies] : result.breakdown->tallies) {
    for (const auto& [name, tally] : tallies)
      append({{tally.precision()}, {tally.recall()}, {tally.f1()}}, by, name);
  }
}

}  // namespace

std::string to_csv(const Report& report) {
  std::string out = "system,origin,split,scenario,seeds";
  for (const char* measure : {"precision", "recall", "f1"})
    out += std::format(",{0},{0}_sd,{0}_low,{0}_high", measure);
  out += ",strict_f1,by,part,signature,metric,macro_f1\n";
  for (const ScoreTable& table : report.tables) {
    for (const ScoreRow& row : table.rows) {
      for (const auto& [metric, result] : row.results) {
        const std::string seeds = result.seeds.empty() ? "" : std::to_string(result.seeds.size());
        append_records(out,
                       std::format("{},{},{},{},{}", csv_text(row.name), origin_name(row.origin), table.split,
                                   metric->scenario > 0 ? std::to_string(metric->scenario) : "", seeds),
                       result, std::format("{},{}", report.signature(table, metric->protocol), metric->name));
      }
    }
  }
  return out;
}

}  // namespace kdlab
