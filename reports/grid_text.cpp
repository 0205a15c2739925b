#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <sstream>
#include <utility>

#include "reports/grid.h"

namespace kdlab {
namespace {

/// Terminal columns, as std::format reckons them when it pads: wide letters take two, accents none.
std::size_t display_width(const std::string& text) {
  const std::size_t field = text.size() + 1;
  return field - (std::formatted_size("{:{}}", text, field) - text.size());
}

void end_line(std::string& out) {
  out.erase(out.find_last_not_of(' ') + 1);
  out += '\n';
}

std::string wrapped(const std::string& note) {
  constexpr std::size_t line_width = 100;
  std::string out;
  std::size_t column = 0;
  std::istringstream words(on_one_line(note));
  for (std::string word; words >> word;) {
    const std::size_t width = display_width(word);
    if (column > 0) out += column + width > line_width ? '\n' : ' ';
    column = (column + width > line_width ? 0 : column) + width + 1;
    out += word;
  }
  return out + '\n';
}

/// A column's figures line up on their last digit; what follows them gets room of its own.
struct ColumnWidth {
  std::size_t text = 0;
  std::size_t tail = 0;
};

std::string tail_of(const Cell& cell, bool ansi) {
  return (cell.bold && !ansi ? "*" : cell.aside.empty() ? "" : " ") + cell.aside;
}

void append_row(std::string& out, const Grid& grid, const GridRow& row,
                const std::vector<ColumnWidth>& widths, bool ansi) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::string text = on_one_line(row[i].text);
    const std::string padded = grid.columns[i].is_text ? std::format("{:<{}}", text, widths[i].text)
                                                       : std::format("{:>{}}", text, widths[i].text);
    out += row[i].bold && ansi ? "\033[1m" + padded + "\033[0m" : padded;
    out += std::format("{:<{}}", tail_of(row[i], ansi), widths[i].tail + 2);
  }
  end_line(out);
}

void append_text(std::string& out, Grid grid, bool ansi) {
  constexpr std::size_t most_columns_with_asides = 7;
  for (auto& block : grid.blocks) {
    if (grid.columns.size() <= most_columns_with_asides) break;
    for (GridRow& row : std::exchange(block, {})) {
      std::ranges::move(with_asides_beneath(std::move(row)), std::back_inserter(block));
    }
  }
  GridRow header;
  std::vector<ColumnWidth> widths;
  for (const Column& column : grid.columns) {
    header.push_back({column.title});
    widths.push_back({std::max<std::size_t>(display_width(on_one_line(column.title)), 1)});
  }
  bool starred = false;
  for (const auto& block : grid.blocks) {
    for (const GridRow& row : block) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i].text = std::max(widths[i].text, display_width(on_one_line(row[i].text)));
        widths[i].tail = std::max(widths[i].tail, display_width(tail_of(row[i], ansi)));
        starred = starred || (row[i].bold && !ansi);
      }
    }
  }
  const auto span = [&](std::size_t first, std::size_t size) {
    std::size_t width = 0;
    for (std::size_t i = first; i < first + size; ++i) width += widths[i].text + widths[i].tail + 2;
    return width - 2;
  };
  out += on_one_line(grid.title) + '\n';
  const std::vector<ColumnGroup> groups = column_groups(grid);
  for (const auto& [title, first, size] : groups) {
    widths[first].text += std::max(display_width(title), span(first, size)) - span(first, size);
    out += std::format("{:^{}}  ", title, span(first, size));
  }
  if (!groups.empty()) end_line(out);
  append_row(out, grid, header, widths, ansi);
  for (const auto& block : grid.blocks) {
    out += std::string(span(0, widths.size()), '-') + '\n';
    for (const GridRow& row : block) append_row(out, grid, row, widths, ansi);
  }
  if (starred) out += "* Best in its column.\n";
  for (const std::string& note : grid.notes) out += wrapped(note);
  if (!grid.signature.empty()) out += grid.signature + '\n';
}

}  // namespace

std::string to_text(const std::vector<Grid>& grids, bool ansi) {
  std::string out;
  for (const Grid& grid : grids) {
    if (!out.empty()) out += '\n';
    append_text(out, grid, ansi);
  }
  return out;
}

bool terminal_takes_ansi() {
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace kdlab
