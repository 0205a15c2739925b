#include <format>

#include "reports/embedded.h"
#include "reports/layout.h"
#include "reports/page_data.h"

namespace kdlab {

std::string to_page(const Database& database, const Report& report) {
  const std::string scores = to_html(score_grids(report));
  std::string sweeps;
  for (const SweepTable& sweep : report.sweeps)
    sweeps += to_html({sweep_grid(sweep, report.signature(sweep))});
  std::string breakdowns;
  int left_out = 0;
  for (const ScoreTable& table : report.tables) {
    if (table.over_folds) continue;
    for (const ScoreRow& row : table.rows) {
      const std::vector<Grid> grids = breakdown_grids(table, row, "", report.resampling);
      if (grids.empty()) {
        left_out += row.origin == Origin::published ? 0 : 1;
        continue;
      }
      breakdowns += std::format("<div class=\"grids\" data-name=\"{}\"{}>\n{}</div>\n",
                                html_escaped(row_name(table, row)), breakdowns.empty() ? "" : " hidden",
                                to_html(grids));
    }
  }
  const std::string limit =
      left_out > 0 ? "Breakdowns and the error browser: " + left_out_note(left_out) : "";
  const std::string data = page_data(database, report);
  return std::vformat(embedded::page_html, std::make_format_args(embedded::page_css, scores, sweeps,
                                                                 breakdowns, data, embedded::page_js, limit));
}

}  // namespace kdlab
