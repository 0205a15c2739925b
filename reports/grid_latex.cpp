#include <unicode/unistr.h>

#include <algorithm>
#include <format>
#include <map>

#include "reports/embedded.h"
#include "reports/grid.h"

namespace kdlab {
namespace {

/// Whether pdfLaTeX can set the character with its default fonts.
bool pdflatex_has(char32_t c) {
  const auto among = [c](std::u32string_view set) { return set.find(c) != std::u32string_view::npos; };
  const bool is_latin = c >= U'À' && c <= U'ž' && !among(U"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų");
  return c < 0x80 || is_latin || among(U"¡¿–—‘’“”…");
}

std::string latex_escaped(std::string_view text) {
  // None of these needs the text companion fonts, which a small TeX installation has only as bitmaps.
  // clang-format off
  static const std::map<char32_t, std::string_view> commands = {
      {'{', "\\{"}, {'}', "\\}"}, {'&', "\\&"}, {'#', "\\#"}, {'_', "\\_"}, {'%', "\\%"},
      {'$', "{\\char36}"}, {'~', "\\~{}"}, {'^', "\\^{}"}, {'`', "\\`{}"}, {'[', "{[}"}, {'*', "{*}"},
      {'<', "\\textless{}"}, {'>', "\\textgreater{}"}, {'|', "\\textbar{}"}, {'\\', "\\textbackslash{}"},
      {'"', "\\texttt{\\char34}"}, {U'±', "$\\pm$"}, {U'†', "$^\\dagger$"}, {U'×', "$\\times$"}, {U'÷', "$\\div$"}};
  // clang-format on
  const auto letters = icu::UnicodeString::fromUTF8(on_one_line(text));
  std::string out;
  for (int i = 0; i < letters.length(); i = letters.moveIndex32(i, 1)) {
    const char32_t c = letters.char32At(i);
    std::string bytes;
    icu::UnicodeString(static_cast<UChar32>(c)).toUTF8String(bytes);
    if ((c == '-' || c == '\'') && out.ends_with(bytes)) out += "\\kern0pt";  // no ligature
    const auto command = commands.find(c);
    out += command != commands.end() ? std::string(command->second)
           : pdflatex_has(c)         ? bytes
                                     : std::format("\\kdlabchar{{{}}}{{{:04X}}}", bytes, static_cast<int>(c));
  }
  return out;
}

template <class Item, class Show>
std::string latex_line(const std::vector<Item>& items, Show show) {
  std::string line;
  for (const Item& item : items) line += (&item == items.data() ? "" : " & ") + show(item);
  return line + " \\\\\n";
}

std::string latex_header(const Grid& grid) {
  std::string out = "\\kdlabfit{\\begin{tabular}{";
  for (const Column& column : grid.columns) out += column.is_text ? 'l' : 'r';
  out += "}\n\\toprule\n";
  if (const auto groups = column_groups(grid); !groups.empty()) {
    out += latex_line(groups, [](const ColumnGroup& group) {
      return std::format("\\multicolumn{{{}}}{{c}}{{{}}}", group.size, latex_escaped(group.title));
    });
    for (const auto& [title, first, size] : groups) {
      if (!title.empty()) out += std::format("\\cmidrule(lr){{{}-{}}}\n", first + 1, first + size);
    }
  }
  return out + latex_line(grid.columns, [](const Column& column) { return latex_escaped(column.title); });
}

std::string latex_row(const GridRow& row) {
  std::string out;
  for (const GridRow& line : with_asides_beneath(row)) {
    out += latex_line(line, [&](const Cell& cell) {
      const std::string text = latex_escaped(cell.text);
      return cell.bold                     ? "\\textbf{" + text + '}'
             : out.empty() || text.empty() ? text
                                           : "\\scriptsize " + text;
    });
  }
  return out;
}

/// A float cannot break across pages, so a long grid becomes several.
std::vector<std::string> latex_bodies(const Grid& grid) {
  constexpr int most_lines = 36;
  std::vector<std::string> bodies(1);
  std::ptrdiff_t lines = 0;
  for (const auto& block : grid.blocks) {
    for (const GridRow& row : block) {
      if (lines >= most_lines) {
        bodies.emplace_back();
        lines = 0;
      }
      const std::string text = latex_row(row);
      bodies.back() += (lines == 0 || &row == block.data() ? "\\midrule\n" : "") + text;
      lines += std::ranges::count(text, '\n');
    }
  }
  return bodies;
}

}  // namespace

std::string to_latex(const std::vector<Grid>& grids) {
  std::string out(embedded::latex_head);
  int floats = 0;
  for (const Grid& grid : grids) {
    const std::vector<std::string> bodies = latex_bodies(grid);
    for (const std::string& body : bodies) {
      out += std::format("\n\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{}{}}}\n\\smallskip\n",
                         latex_escaped(grid.title), &body == bodies.data() ? "" : " (continued)");
      out += latex_header(grid) + body +
             "\\bottomrule\n\\end{tabular}}\n\\par\\smallskip{\\footnotesize\\raggedright\n";
      if (&body == &bodies.back()) {
        for (const std::string& note : grid.notes) out += latex_escaped(note) + "\\par\n";
      }
      out +=
          std::format("\\scriptsize\\texttt{{{}}}\\par}}\n\\end{{table}}\n", latex_escaped(grid.signature));
      if (++floats % 12 == 0) out += "\\clearpage\n";  // LaTeX keeps only so many floats waiting
    }
  }
  return out + "\n\\kdlabend\n";
}

}  // namespace kdlab
