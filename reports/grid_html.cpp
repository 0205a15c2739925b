#include <format>

#include "reports/grid.h"

namespace kdlab {
namespace {

void append_html_row(std::string& out, const Grid& grid, const GridRow& row) {
  out += "<tr>";
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Cell& cell = row[i];
    out += i == 0 ? R"(<th scope="row")" : "<td";
    if (grid.columns[i].is_text) out += R"( class="text")";
    if (cell.shade > 0) out += std::format(R"( style="--shade:{:.2f}")", cell.shade);
    out += cell.bold ? "><b>" + html_escaped(cell.text) + "</b>" : '>' + html_escaped(cell.text);
    if (!cell.aside.empty()) out += " <small>" + html_escaped(cell.aside) + "</small>";
    out += i == 0 ? "</th>" : "</td>";
  }
  out += "</tr>\n";
}

void append_html(std::string& out, const Grid& grid) {
  out += std::format(
      R"(<div class="grid"><h3>{0}</h3><div class="scroll" tabindex="0" role="group" aria-label="{0}">)",
      html_escaped(grid.title));
  out += "<table><thead>\n<tr>";
  const std::vector<ColumnGroup> groups = column_groups(grid);
  for (const ColumnGroup& group : groups) {
    out += std::format(R"(<th scope="colgroup" colspan="{}">{}</th>)", group.size, html_escaped(group.title));
  }
  if (!groups.empty()) out += "</tr>\n<tr>";
  for (const Column& column : grid.columns) {
    out += std::format(R"(<th scope="col"{}>{}</th>)", column.is_text ? R"( class="text")" : "",
                       html_escaped(column.title));
  }
  out += "</tr>\n</thead>";
  for (const auto& block : grid.blocks) {
    out += "<tbody>\n";
    for (const GridRow& row : block) append_html_row(out, grid, row);
    out += "</tbody>";
  }
  out += "</table></div>\n";
  for (const std::string& note : grid.notes)
    out += std::format("<p class=\"note\">{}</p>\n", html_escaped(note));
  out += std::format("<p class=\"note signature\">{}</p></div>\n", html_escaped(grid.signature));
}

}  // namespace

std::string to_html(const std::vector<Grid>& grids) {
  std::string out;
  for (const Grid& grid : grids) append_html(out, grid);
  return out;
}

std::string html_escaped(std::string_view text) {
  std::string out;
  for (const char c : on_one_line(text)) {
    switch (c) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      default:
        out += c;
    }
  }
  return out;
}

}  // namespace kdlab
