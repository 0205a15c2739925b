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

ordered_json breakdown_json(const Breakdown& breakdown, int scenario) {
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
  if (scenario != 3) out["entity_confusions"] = breakdown.entity_confusions;
  if (scenario != 2) out["relation_confusions"] = breakdown.relation_confusions;
  if (scenario == 1) {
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
  for (const auto& [number, result] : row.scenarios) {
    ordered_json& scenario = out["scores"]["scenario" + std::to_string(number)];
    put_estimate(scenario, "precision", result.precision);
    put_estimate(scenario, "recall", result.recall);
    put_estimate(scenario, "f1", result.f1);
    if (result.strict_f1) put_estimate(scenario, "strict_f1", *result.strict_f1);
    if (result.breakdown) scenario["breakdown"] = breakdown_json(*result.breakdown, number);
  }
  return out;
}

}  // namespace

ordered_json sweep_json(const SweepTable& sweep) {
  ordered_json out = {{"name", sweep.name},
                      {"objective", sweep.objective},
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
                          {"signature", report.signature(table)}};
    for (const ScoreRow& row : table.rows) entry["rows"].push_back(row_json(row));
    out["tables"].push_back(std::move(entry));
  }
  for (const SweepTable& sweep : report.sweeps) out["sweeps"].push_back(sweep_json(sweep));
  for (const Run& run : report.unfinished) {
    out["unfinished"].push_back({{"run", run.id}, {"name", run.name}, {"status", status_name(run.status)}});
  }
  return json_line(out);
}

}  // namespace kdlab
