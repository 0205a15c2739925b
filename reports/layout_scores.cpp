#include <algorithm>
#include <format>

#include "reports/benchmarks.h"
#include "reports/layout.h"

namespace kdlab {
namespace {

Cell name_cell(const ScoreRow& row) {
  if (row.origin == Origin::published) return {row.name + " †"};
  return {row.seeds().size() > 1 ? std::format("{} (n={})", row.name, row.seeds().size()) : row.name};
}

/// Scores are compared as they are printed, so those that look alike are marked alike.
void mark_best(Grid& grid) {
  if (grid.blocks.size() == 1 && grid.blocks.front().size() == 1) return;
  for (std::size_t i = 1; i < grid.columns.size(); ++i) {
    std::string best = decimals(0.001);
    for (const auto& block : grid.blocks) {
      for (const GridRow& row : block) best = std::max(best, row[i].text);
    }
    for (auto& block : grid.blocks) {
      for (GridRow& row : block) row[i].bold = row[i].text == best;
    }
  }
}

std::string data_name(const ScoreTable& table) {
  const std::string corpus =
      table.official ? "official" : std::filesystem::path(table.corpus).filename().string();
  return corpus.empty() ? table.split : corpus + ' ' + table.split;
}

/// With a column for the systems' names. The title names the protocol unless that is the leading one.
Grid protocol_grid(const char* subject, const ScoreTable& table, Protocol protocol,
                   const Resampling& resampling) {
  const char* rules = protocol == table.leading        ? ""
                      : protocol == Protocol::standard ? ", by the standard metrics"
                                                       : ", by the challenge's rules";
  return {.title = std::format("{} on the {} split{}{}", subject, data_name(table),
                               table.over_folds ? "s of all folds run" : "", rules),
          .columns = {{"System", "", true}},
          .signature = signature_of(protocol, table.split, table.gold_hashes, resampling)};
}

void add_corpus_notes(Grid& grid, const ScoreTable& table) {
  if (table.shared_sentences > 0) {
    grid.notes.push_back(
        std::format("Testing sentences that are also in training or develop: {}.", table.shared_sentences));
  }
  if (table.corpus == "sample")
    grid.notes.emplace_back("The sample is small and easy, so these scores only show that training works.");
  const auto entities = table.gold_hashes.find(&metric_named("entities"));
  for (const Benchmark& benchmark : benchmarks) {
    if (entities != table.gold_hashes.end() && entities->second == benchmark.gold_hash)
      grid.notes.emplace_back(benchmark.published);
  }
}

}  // namespace

std::string row_name(const ScoreTable& table, const ScoreRow& row) {
  return row.name + ", " + data_name(table);
}

Cell estimate_cell(const Estimate& estimate) {
  return {decimals(estimate.mean), estimate.deviation ? "±" + decimals(*estimate.deviation) : ""};
}

std::string left_out_note(int rows) {
  return std::format("{} more {} left out to save time. Name what you need, or pass --all.", rows,
                     rows == 1 ? "row is" : "rows are");
}

std::string interval_text(const Interval& interval) {
  return std::format("[{}, {}]", decimals(interval.low), decimals(interval.high));
}

Grid score_grid(const ScoreTable& table, Protocol protocol, const Resampling& resampling) {
  Grid grid = protocol_grid("Scores", table, protocol, resampling);
  const std::vector<const Metric*> metrics = metrics_in(table.gold_hashes, protocol);
  const bool macro = protocol == Protocol::standard;
  const bool strict = !macro && !table.official;  // the challenge has no such column
  for (const Metric* metric : metrics) {
    const std::string title(metric->title);
    for (const char* measure : {"Prec.", "Rec.", "F1"}) grid.columns.push_back({measure, title});
    if (macro || strict) grid.columns.push_back({macro ? "Macro" : "Strict", title});
  }
  bool published = false;
  for (const ScoreRow& row : table.rows) {
    if (row.origin == Origin::published && protocol != Protocol::challenge) continue;
    if (grid.blocks.empty() || published != (row.origin == Origin::published)) grid.blocks.emplace_back();
    published = row.origin == Origin::published;
    GridRow& cells = grid.blocks.back().emplace_back(1, name_cell(row));
    for (const Metric* metric : metrics) {
      const auto found = row.results.find(metric);
      if (found == row.results.end()) {
        cells.insert(cells.end(), macro || strict ? 4 : 3, Cell{"-"});
        continue;
      }
      const MetricResult& result = found->second;
      for (const Estimate& estimate : {result.precision, result.recall, result.f1}) {
        cells.push_back(estimate_cell(estimate));
      }
      if (macro || strict) cells.push_back(estimate_cell(macro ? *result.macro_f1 : *result.strict_f1));
    }
  }
  mark_best(grid);
  if (std::ranges::any_of(table.rows, [](const ScoreRow& row) { return row.seeds().size() > 1; })) {
    grid.notes.push_back(std::format("Rows with an n give the mean and standard deviation over that many {}.",
                                     table.over_folds ? "runs, of all folds and seeds" : "seeds"));
  }
  if (macro) grid.notes.emplace_back("Only exact matches count. Macro is the mean F1 of the labels.");
  if (protocol == table.leading) add_corpus_notes(grid, table);
  if (strict) grid.notes.emplace_back("Strict is F1 with no credit for partial matches or through same-as.");
  if (published) {
    grid.notes.emplace_back(
        "† Published figures: in each scenario, the team's run with the best F1. The IXA paper's Table 1 "
        "takes each column's maximum over a team's runs instead, so its Vicomtech and PUCRJ rows mix runs "
        "and differ from these.");
  }
  return grid;
}

Grid interval_grid(const ScoreTable& table, Protocol protocol, const Resampling& resampling) {
  Grid grid = protocol_grid("Uncertainty", table, protocol, resampling);
  const std::vector<const Metric*> metrics = metrics_in(table.gold_hashes, protocol);
  for (const Metric* metric : metrics) {
    for (const char* title : {"F1", "95% interval"})
      grid.columns.push_back({title, std::string(metric->title)});
  }
  int left_out = 0;
  for (const ScoreRow& row : table.rows) {
    if (!row.results.begin()->second.f1.interval) {
      left_out += row.origin == Origin::published ? 0 : 1;
      continue;
    }
    grid.blocks.resize(1);
    GridRow& cells = grid.blocks.back().emplace_back(1, name_cell(row));
    for (const Metric* metric : metrics) {
      const auto found = row.results.find(metric);
      const bool absent = found == row.results.end();
      cells.push_back({absent ? "-" : decimals(found->second.f1.mean)});
      cells.push_back({absent ? "-" : interval_text(*found->second.f1.interval)});
    }
  }
  if (!table.units.empty())
    grid.notes.push_back(std::format(
        "Percentile bootstrap over {}. To tell two systems apart, use kdlab compare.", table.units));
  if (left_out > 0) grid.notes.push_back(left_out_note(left_out));
  return grid;
}

}  // namespace kdlab
