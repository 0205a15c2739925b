#include "reports/grid.h"

#include <algorithm>
#include <format>
#include <utility>

namespace kdlab {

std::vector<ColumnGroup> column_groups(const Grid& grid) {
  std::vector<ColumnGroup> groups;
  for (std::size_t i = 0; i < grid.columns.size(); ++i) {
    if (groups.empty() || groups.back().title != grid.columns[i].group)
      groups.push_back({grid.columns[i].group, i});
    ++groups.back().size;
  }
  if (groups.size() == 1 && groups.front().title.empty()) groups.clear();
  return groups;
}

std::vector<GridRow> with_asides_beneath(GridRow row) {
  if (std::ranges::all_of(row, &std::string::empty, &Cell::aside)) return {row};
  GridRow asides;
  for (Cell& cell : row) asides.push_back({std::exchange(cell.aside, "")});
  return {row, asides};
}

void add_note(std::vector<Grid>& grids, const std::string& note) {
  if (note.empty()) return;
  if (grids.empty()) grids.push_back({"No scores", {{"", "", true}}});
  grids.front().notes.push_back(note);
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return line;
}

std::string decimals(double score) { return std::format("{:.3f}", score); }

}  // namespace kdlab
