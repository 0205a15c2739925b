#include "reports/json.h"

#include <nlohmann/json.hpp>

#include "reports/report.h"

namespace kdlab {
namespace {

using nlohmann::ordered_json;

void put_estimate(ordered_json& out, const std::string& name, const Estimate& estimate) {
  out[name] = estimate.mean;
  if (estimate.deviation) out[name + "_sd"] = *estimate.deviation;
  if (estimate.interval) out[name + "_interval"] = {estimate.interval->low, estimate.interval->high};
}

ordered_json breakdown_json(const Breakdown& breakdown, const Metric& metric) {
  ordered_json out = {{"by", ordered_json::object()}};
  for (const auto& [by, tallies] : breakdown.tallies) {
    for (const auto& [name, tally] : tallies) {
      out["by"][by][name] = {{"gold", tally.gold},
                             {"predicted", tally.predicted},
                             {"precision", tally.precision()},
                             {"recall", tally.recall()},
                             {"f1", tally.f1()}};
    }
  }
  if (metric.counts_entities) out["entity_confusions"] = breakdown.entity_confusions;
  if (metric.counts_relations) out["relation_confusions"] = breakdown.relation_confusions;
  if (metric.task == Task::end_to_end) {
    const RelationErrors& errors = breakdown.relation_errors;
    out["relation_errors"] = {{"missing", errors.missing},
                              {"missing_by_entity", errors.missing_by_entity},
                              {"spurious", errors.spurious},
                              {"spurious_by_entity", errors.spurious_by_entity}};
  }
  return out;
}

ordered_json row_json(const ScoreRow& row) {
  ordered_json out = {
      {"system", row.name}, {"origin", origin_name(row.origin)}, {"runs", ordered_json::array()}};
  for (const Answer& answer : row.seeds()) out["runs"].push_back(answer.run);
  for (const auto& [metric, result] : row.results) {
    ordered_json& scores = out["scores"][std::string(metric->name)];
    put_estimate(scores, "precision", result.precision);
    put_estimate(scores, "recall", result.recall);
    put_estimate(scores, "f1", result.f1);
    if (result.macro_f1) put_estimate(scores, "macro_f1", *result.macro_f1);
    if (result.strict_f1) put_estimate(scores, "strict_f1", *result.strict_f1);
    if (result.breakdown) scores["breakdown"] = breakdown_json(*result.breakdown, *metric);
  }
  return out;
}

}  // namespace

ordered_json sweep_json(const SweepTable& sweep) {
  ordered_json out = {{"name", sweep.name},
                      {"objective", sweep.objective->scenario > 0 ? ordered_json(sweep.objective->scenario)
                                                                  : ordered_json(sweep.objective->name)},
                      {"metric", sweep.objective->name},
                      {"parameters", sweep.parameters},
                      {"importance", ordered_json::array()}};
  for (const auto& [key, share] : sweep.importance)
    out["importance"].push_back({{"key", key}, {"share", share}});
  for (const TrialRow& trial : sweep.trials) {
    out["trials"].push_back({{"trial", trial.number},
                             {"runs", trial.runs},
                             {"status", status_name(trial.status)},
                             {"score", trial.score ? ordered_json(*trial.score) : ordered_json()},
                             {"values", trial.values}});
  }
  return out;
}

std::string json_line(const ordered_json& value) {
  return value.dump(-1, ' ', false, ordered_json::error_handler_t::replace) + '\n';
}

std::string to_json(const Report& report) {
  ordered_json out = {{"version", report_json_version}};
  for (const char* list : {"tables", "sweeps", "unfinished"}) out[list] = ordered_json::array();
  for (const ScoreTable& table : report.tables) {
    ordered_json entry = {{"split", table.split},
                          {"official", table.official},
                          {"over_folds", table.over_folds},
                          {"protocol", protocol_name(table.leading)},
                          {"signature", report.signature(table, table.leading)}};
    for (const ScoreRow& row : table.rows) entry["rows"].push_back(row_json(row));
    out["tables"].push_back(std::move(entry));
  }
  for (const SweepTable& sweep : report.sweeps) out["sweeps"].push_back(sweep_json(sweep));
  for (const Run& run : report.unfinished) {
    out["unfinished"].push_back({{"run", run.id}, {"name", run.name}, {"status", status_name(run.status)}});
  }
  out["notes"] = report.note.empty() ? ordered_json::array() : ordered_json::array({report.note});
  return json_line(out);
}

}  // namespace kdlab
