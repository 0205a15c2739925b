#include "reports/table.h"

#include <ranges>

#include "reports/layout.h"

namespace kdlab {

std::string results_table(const std::filesystem::path& results, const std::vector<std::string>& run_ids) {
  const Database database(results);
  std::vector<Run> runs;
  runs.reserve(run_ids.size());
  for (const std::string& id : run_ids) runs.push_back(database.run(id));
  const std::vector<ScoreTable> tables = score_tables(systems_of(database, runs));
  std::vector<Grid> grids;
  for (const ScoreTable& table : tables | std::views::reverse) {  // testing last, where the eye lands
    grids.push_back(score_grid(table, signature_of(table.split, table.gold_hashes, {})));
  }
  return to_text(grids, terminal_takes_ansi());
}

}  // namespace kdlab
