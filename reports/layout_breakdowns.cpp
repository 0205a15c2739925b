#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "reports/layout.h"

namespace kdlab {
namespace {

/// A mean over seeds need not be whole.
std::string count_text(double count) {
  return std::format("{:.{}f}", count, count == std::round(count) ? 0 : 1);
}

/// Has no blocks if no metric of the protocol is broken down `by` this.
Grid tally_grid(const ScoreRow& row, Protocol protocol, const std::string& by) {
  Grid grid{"By " + by, {{"", "", true}}};
  std::vector<const std::map<std::string, Tally>*> metrics;
  std::set<std::string> names;
  for (const auto& [metric, result] : row.results) {
    const auto tallies = result.breakdown->tallies.find(by);
    if (metric->protocol != protocol || tallies == result.breakdown->tallies.end()) continue;
    metrics.push_back(&tallies->second);
    for (const auto& [name, tally] : tallies->second) names.insert(name);
    for (const char* title : {"Gold", "Prec.", "Rec.", "F1"})
      grid.columns.push_back({title, std::string(metric->title)});
  }
  for (const std::string& name : names) {
    grid.blocks.resize(1);
    GridRow& cells = grid.blocks.back().emplace_back(1, Cell{name.empty() ? "(unknown)" : name});
    for (const auto* tallies : metrics) {
      const Tally tally = tallies->contains(name) ? tallies->at(name) : Tally{};
      cells.push_back({count_text(tally.gold)});
      cells.push_back({tally.predicted > 0 ? decimals(tally.precision()) : "-"});
      cells.push_back({tally.gold > 0 ? decimals(tally.recall()) : "-"});
      cells.push_back(
          {.text = tally.gold + tally.predicted > 0 ? decimals(tally.f1()) : "-", .shade = tally.f1()});
    }
  }
  return grid;
}

Grid confusion_grid(const std::string& title, Confusions confusions) {
  std::set<std::string> seen;
  for (const auto& [gold, counts] : confusions) {
    seen.insert(gold);
    for (const auto& [predicted, count] : counts) seen.insert(predicted);
  }
  seen.erase("");
  if (seen.empty()) return {};
  std::vector<std::string> labels(seen.begin(), seen.end());
  labels.emplace_back();
  const auto shown = [](const std::string& label) { return label.empty() ? "(none)" : label; };

  Grid grid{title, {{"Gold", "", true}}, {{}}};
  for (const std::string& label : labels) grid.columns.push_back({shown(label), "Predicted"});
  for (const std::string& gold : labels) {
    double total = 0;
    for (const auto& [predicted, count] : confusions[gold]) total += count;
    GridRow& cells = grid.blocks.back().emplace_back(1, Cell{shown(gold)});
    for (const std::string& predicted : labels) {
      const double count = confusions[gold][predicted];
      cells.push_back({.text = count > 0 ? count_text(count) : ".", .shade = count / std::max(total, 1.0)});
    }
  }
  return grid;
}

Grid relation_error_grid(const Metric& metric, const RelationErrors& errors) {
  const auto row = [](const char* name, double all, double by_entity) {
    const std::string share = all > 0 ? std::format("{:.0f}%", 100.0 * by_entity / all) : "-";
    return GridRow{{name}, {count_text(all)}, {count_text(by_entity)}, {share}};
  };
  return {
      std::format("Relation errors in {}", metric.title),
      {{"", "", true}, {"All"}, {"From an entity error"}, {"Share"}},
      {{row("missing", errors.missing, errors.missing_by_entity),
        row("spurious", errors.spurious, errors.spurious_by_entity)}},
      {"An error comes from an entity error if the relation's head or tail has no match on the other side."}};
}

std::vector<Grid> protocol_breakdowns(const ScoreRow& row, Protocol protocol) {
  std::vector<Grid> grids;
  for (const char* by : {"entity type", "relation type", "relation reach", "language", "source"})
    grids.push_back(tally_grid(row, protocol, by));
  const Metric& end_to_end = main_metric(protocol, Task::end_to_end);
  if (row.results.contains(&end_to_end))
    grids.push_back(relation_error_grid(end_to_end, row.results.at(&end_to_end).breakdown->relation_errors));
  // Each kind of item is confused in the task that asks for it alone, or failing that in the one that has
  // both.
  const auto add_confusions = [&](const char* kind, Task own, Confusions Breakdown::* confusions) {
    const Metric* metric = &main_metric(protocol, own);
    if (!row.results.contains(metric)) metric = &end_to_end;
    if (!row.results.contains(metric)) return;
    grids.push_back(confusion_grid(std::format("{} confusions in {}", kind, metric->title),
                                   *row.results.at(metric).breakdown.*confusions));
  };
  add_confusions("Entity", Task::entities, &Breakdown::entity_confusions);
  add_confusions("Relation", Task::relations, &Breakdown::relation_confusions);
  std::erase_if(grids, [](const Grid& grid) { return grid.blocks.empty(); });
  return grids;
}

}  // namespace

std::vector<Grid> breakdown_grids(const ScoreTable& table, const ScoreRow& row, const std::string& subject,
                                  const Resampling& resampling) {
  if (!row.results.begin()->second.breakdown) return {};
  std::vector<Grid> grids;
  for (const Protocol protocol : detailed_protocols(table)) {
    for (Grid& grid : protocol_breakdowns(row, protocol)) {
      if (row.seeds().size() > 1)
        grid.notes.push_back(std::format("Counts are means over {} seeds.", row.seeds().size()));
      grid.title += subject;
      grid.signature = signature_of(protocol, table.split, table.gold_hashes, resampling);
      grids.push_back(std::move(grid));
    }
  }
  return grids;
}

}  // namespace kdlab
