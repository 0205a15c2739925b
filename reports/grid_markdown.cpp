#include <format>

#include "reports/grid.h"

namespace kdlab {
namespace {

/// Escapes what GitHub's Markdown reads as markup within a line; users' text never starts one.
std::string markdown_escaped(std::string_view text) {
  std::string out;
  for (const char c : on_one_line(text)) {
    if (std::string_view("\\`*_[]<>|&~$#").find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

void append_markdown(std::string& out, const Grid& grid) {
  out += std::format("### {}\n\n|", markdown_escaped(grid.title));
  for (const Column& column : grid.columns) {
    out += std::format(" {} |",
                       markdown_escaped(column.group + (column.group.empty() ? "" : " ") + column.title));
  }
  out += "\n|";
  for (const Column& column : grid.columns) out += column.is_text ? ":--|" : "--:|";
  for (const auto& block : grid.blocks) {
    for (const GridRow& row : block) {
      out += "\n|";
      for (const Cell& cell : row) {
        out += std::format(" {0}{1}{0}{2}{3} |", cell.bold ? "**" : "", markdown_escaped(cell.text),
                           cell.aside.empty() ? "" : " ", markdown_escaped(cell.aside));
      }
    }
  }
  out += '\n';
  for (const std::string& note : grid.notes) out += '\n' + markdown_escaped(note) + '\n';
  if (!grid.signature.empty()) out += std::format("\n`{}`\n", grid.signature);
}

}  // namespace

std::string to_markdown(const std::vector<Grid>& grids) {
  std::string out;
  for (const Grid& grid : grids) {
    if (!out.empty()) out += '\n';
    append_markdown(out, grid);
  }
  return out;
}

}  // namespace kdlab
