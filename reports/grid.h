#pragma once

// A table as it is shown, and its forms in each format. Every string is plain text, which the writers escape.

#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

struct Cell {
  std::string text;
  std::string aside;  // in smaller type: a deviation or an interval
  bool bold = false;
  double shade = 0;  // 0 to 1, where the format has colour
};

struct Column {
  std::string title;
  std::string group;     // neighbours with the same group share it as a heading
  bool is_text = false;  // aligned to the left
};

using GridRow = std::vector<Cell>;

struct Grid {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<GridRow>> blocks;  // with a rule between them; each row has a cell per column
  std::vector<std::string> notes;
  std::string signature;
};

struct ColumnGroup {
  std::string title;
  std::size_t first = 0;
  std::size_t size = 0;
};

/// Covers every column; empty if none has a group.
std::vector<ColumnGroup> column_groups(const Grid& grid);

/// The row without its asides, then, if it has any, a row of them alone: for grids that would be too wide.
std::vector<GridRow> with_asides_beneath(GridRow row);

/// Puts a note, unless it is empty, beneath the first grid; without one, beneath an empty grid.
void add_note(std::vector<Grid>& grids, const std::string& note);

/// The text with each control character, line breaks included, turned into a space.
std::string on_one_line(std::string_view text);

/// To three decimals.
std::string decimals(double score);

/// Bold cells are bold with `ansi`, and else starred.
std::string to_text(const std::vector<Grid>& grids, bool ansi);
std::string to_markdown(const std::vector<Grid>& grids);
std::string to_latex(const std::vector<Grid>& grids);
std::string to_html(const std::vector<Grid>& grids);

/// For an element's content or a quoted attribute.
std::string html_escaped(std::string_view text);

/// Whether standard output is a terminal that is allowed bold type.
bool terminal_takes_ansi();

}  // namespace kdlab
