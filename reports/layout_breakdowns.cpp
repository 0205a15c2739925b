#include <algorithm>
#include <format>
#include <set>

#include "reports/layout.h"

namespace kdlab {
namespace {

/// Has no blocks if no scenario is broken down `by` this.
Grid tally_grid(const ScoreRow& row, const std::string& by) {
  Grid grid{"By " + by, {{"", "", true}}};
  std::vector<const std::map<std::string, Tally>*> scenarios;
  std::set<std::string> names;
  for (const auto& [number, result] : row.scenarios) {
    const auto tallies = result.breakdown->tallies.find(by);
    if (tallies == result.breakdown->tallies.end()) continue;
    scenarios.push_back(&tallies->second);
    for (const auto& [name, tally] : tallies->second) names.insert(name);
    for (const char* title : {"Gold", "Prec.", "Rec.", "F1"})
      grid.columns.push_back({title, scenario_name(number)});
  }
  for (const std::string& name : names) {
    grid.blocks.resize(1);
    GridRow& cells = grid.blocks.back().emplace_back(1, Cell{name.empty() ? "(unknown)" : name});
    for (const auto* tallies : scenarios) {
      const Tally tally = tallies->contains(name) ? tallies->at(name) : Tally{};
      cells.push_back({std::format("{:.0f}", tally.gold)});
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
      const int count = confusions[gold][predicted];
      cells.push_back(
          {.text = count > 0 ? std::to_string(count) : ".", .shade = count / std::max(total, 1.0)});
    }
  }
  return grid;
}

Grid relation_error_grid(const RelationErrors& errors) {
  const auto row = [](const char* name, int all, int by_entity) {
    const std::string share = all > 0 ? std::format("{:.0f}%", 100.0 * by_entity / all) : "-";
    return GridRow{{name}, {std::to_string(all)}, {std::to_string(by_entity)}, {share}};
  };
  return {"Relation errors in scenario 1",
          {{"", "", true}, {"All"}, {"From an entity error"}, {"Share"}},
          {{row("missing", errors.missing, errors.missing_by_entity),
            row("spurious", errors.spurious, errors.spurious_by_entity)}},
          {"An error comes from an entity error if the relation's head or tail is neither a correct nor a "
           "partial match."}};
}

}  // namespace

std::vector<Grid> breakdown_grids(const ScoreRow& row, const std::string& subject,
                                  const std::string& signature) {
  if (!row.scenarios.begin()->second.breakdown) return {};
  std::vector<Grid> grids;
  for (const char* by : {"entity type", "relation type", "language", "source"})
    grids.push_back(tally_grid(row, by));
  if (row.scenarios.contains(1))
    grids.push_back(relation_error_grid(row.scenarios.at(1).breakdown->relation_errors));
  // Each task's confusions come from its own scenario, or failing that from the one that has both.
  const auto add_confusions = [&](const char* task, int own, Confusions Breakdown::* confusions) {
    const int number = row.scenarios.contains(own) ? own : 1;
    if (!row.scenarios.contains(number)) return;
    grids.push_back(confusion_grid(std::format("{} confusions in scenario {}", task, number),
                                   *row.scenarios.at(number).breakdown.*confusions));
  };
  add_confusions("Entity", 2, &Breakdown::entity_confusions);
  add_confusions("Relation", 3, &Breakdown::relation_confusions);

  std::erase_if(grids, [](const Grid& grid) { return grid.blocks.empty(); });
  for (Grid& grid : grids) {
    if (row.seeds().size() > 1)
      grid.notes.push_back(std::format("Counts are summed over {} seeds.", row.seeds().size()));
    grid.title += subject;
    grid.signature = signature;
  }
  return grids;
}

}  // namespace kdlab
