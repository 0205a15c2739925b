#include "reports/table.h"

#include <ranges>

#include "reports/layout.h"

namespace kdlab {

std::string results_table(const std::filesystem::path& results, const std::vector<std::string>& run_ids) {
  const Database database(results);
  std::vector<Run> runs;
  runs.reserve(run_ids.size());
  for (const std::string& id : run_ids) runs.push_back(database.run(id));
  const std::vector<System> systems = systems_of(database, runs);
  const std::vector<ScoreTable> tables = score_tables(systems);
  std::vector<Grid> grids;
  for (const ScoreTable& table : tables | std::views::reverse) {  // testing last, where the eye lands
    for (const Protocol protocol : detailed_protocols(table))
      grids.push_back(score_grid(table, protocol, {}));
  }
  add_note(grids, trained_on_develop_note(systems));
  return to_text(grids, terminal_takes_ansi());
}

}  // namespace kdlab
