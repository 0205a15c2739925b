#include "datasets/formats/offsets.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "datasets/io/input_error.h"
#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

enum class OffsetUnit { code_points, utf16, bytes };

bool starts_crlf(std::u32string_view text, std::size_t i) {
  return text[i] == '\r' && i + 1 < text.size() && text[i + 1] == '\n';
}

bool has_optional_characters(std::u32string_view text) {
  return text.starts_with(U'\uFEFF') || text.find('\r') != text.npos;
}

/// One way of counting: for each offset, the index of the code point that it falls in.
std::vector<int> offset_table(std::u32string_view text, OffsetUnit unit, bool counts_cr, bool counts_bom) {
  std::vector<int> table;
  table.reserve(text.size());
  for (int i = counts_bom ? 0 : 1; i < std::ssize(text); ++i) {
    if (!counts_cr && starts_crlf(text, i)) continue;
    int width = 1;
    if (unit != OffsetUnit::code_points)
      width = unit == OffsetUnit::bytes ? U8_LENGTH(text[i]) : U16_LENGTH(text[i]);
    while (width-- > 0) table.push_back(i);
  }
  return table;
}

/// Empty if a span starts outside the text. Whatever reaches past its end still does.
std::vector<Span> look_up_spans(std::vector<Span> spans, const std::vector<int>& table) {
  const int size = static_cast<int>(table.size());
  for (auto& [start, end] : spans) {
    if (start >= size) return {};
    const int excess = std::clamp<int>(end - size, 0, max_sentence_length);
    end = end == start ? table[start] : end == 0 ? 0 : table[std::min(end, size) - 1] + 1 + excess;
    start = table[start];
  }
  return spans;
}

struct OffsetFit {
  std::vector<int> table;
  std::ptrdiff_t fitting = -1;  // entities whose text column it explains
};

OffsetFit best_fit(const Document& document, const std::vector<std::u32string>& columns, OffsetUnit unit) {
  const std::u32string_view text = document.text;
  OffsetFit best;
  for (const bool counts_cr : {false, true}) {
    for (const bool counts_bom : {true, false}) {
      if ((counts_cr && text.find('\r') == text.npos) || (!counts_bom && !text.starts_with(U'\uFEFF')))
        continue;
      OffsetFit fit{offset_table(text, unit, counts_cr, counts_bom), 0};
      for (std::size_t i = 0; i < columns.size(); ++i) {
        fit.fitting += fits_column(look_up_spans(document.entities[i].spans, fit.table), text, columns[i]);
      }
      if (fit.fitting > best.fitting) best = std::move(fit);
    }
  }
  return best;
}

}  // namespace

std::u32string without_space(std::string_view text) {
  std::u32string characters = decode_utf8(text);
  std::erase_if(characters, is_space);
  return characters;
}

bool fits_column(const std::vector<Span>& spans, std::u32string_view text, std::u32string_view column) {
  for (const Span span : spans) {
    for (const char32_t c : slice(text, span)) {
      if (is_space(c)) continue;
      if (!column.starts_with(c)) return false;
      column.remove_prefix(1);
    }
  }
  return !spans.empty() && column.empty();
}

Entity entity_at(std::string label, Span span, std::u32string_view text, std::string_view expected) {
  const Span solid = trim(span, text);
  if (span.end > std::ssize(text) || solid.start == solid.end) {
    throw InputError(
        std::format("expected offsets that cover some of the text's {} characters, found {} to {}",
                    text.size(), span.start, span.end));
  }
  if (!expected.empty() && !fits_column({span}, text, without_space(expected))) {
    throw InputError(std::format("expected {} at {} to {}, counting code points, found {}", excerpt(expected),
                                 span.start, span.end, excerpt(join_spans({span}, text))));
  }
  return {std::move(label), {solid}};
}

void fit_offsets(Document& document, const std::vector<EntityLine>& lines, std::string_view file,
                 Reading reading, Problems& problems) {
  const std::u32string_view text = document.text;
  std::vector<std::u32string> columns;
  columns.reserve(lines.size());
  for (const EntityLine& line : lines) columns.push_back(without_space(line.text));
  const auto is_sound = [&](std::size_t i) {
    const auto inside = [&](Span span) { return span.start < span.end && span.end <= std::ssize(text); };
    const std::vector<Span>& spans = document.entities[i].spans;
    return !columns[i].empty() && std::ranges::all_of(spans, inside) && fits_column(spans, text, columns[i]);
  };
  // The usual case: there is one way to count, and it explains every column.
  if (std::ranges::all_of(std::views::iota(std::size_t{0}, columns.size()), is_sound) &&
      !has_optional_characters(text))
    return;
  // An empty column says nothing. If all are empty, training data is counted as brat counts it.
  const bool strict = reading == Reading::strict;
  const auto is_telling = [&](const std::u32string& column) { return !strict || !column.empty(); };
  const std::ptrdiff_t telling = std::ranges::count_if(columns, is_telling);
  const OffsetFit fit = telling > 0 ? best_fit(document, columns, OffsetUnit::code_points)
                                    : OffsetFit{offset_table(text, OffsetUnit::code_points, true, true), 0};
  const char* wrong_unit = nullptr;
  if (fit.fitting < telling) {
    const auto fits_all = [&](OffsetUnit unit) {
      return best_fit(document, columns, unit).fitting >= telling;
    };
    wrong_unit = fits_all(OffsetUnit::utf16)   ? "UTF-16 code units"
                 : fits_all(OffsetUnit::bytes) ? "bytes"
                                               : nullptr;
  }

  bool unit_reported = false;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const EntityLine& line = lines[i];
    std::vector<Span>& spans = document.entities[i].spans =
        look_up_spans(document.entities[i].spans, fit.table);
    const auto refuse = [&](std::string_view message) {
      problems.add(file, line.number, message);
      spans.clear();
    };
    const auto past_end = [&](Span span) { return span.end > std::ssize(text); };
    if (wrong_unit) {
      if (fits_column(spans, text, columns[i])) continue;
      if (!std::exchange(unit_reported, true)) {
        refuse(std::format("the offsets in this file count {}; they must count Unicode code points",
                           wrong_unit));
      }
      spans.clear();
    } else if (spans.empty() || (strict && std::ranges::any_of(spans, past_end))) {
      refuse(std::format("expected {} within the text's {} characters, found offsets past its end",
                         excerpt(line.text), fit.table.size()));
    } else if (strict && !columns[i].empty() && !fits_column(spans, text, columns[i])) {
      refuse(std::format("expected {} at these offsets, as the text column says, found {}",
                         excerpt(line.text), excerpt(join_spans(spans, text))));
    } else if (strict && (solid_hull(spans, text).end == 0 ||
                          std::ranges::any_of(spans, [](Span s) { return s.start > s.end; }))) {
      refuse("expected fragments that cover some text, found a blank or reversed one");
    }
  }
}

void drop_carriage_returns(Document& document) {
  std::u32string& text = document.text;
  if (!document.sentences.empty() || text.find('\r') == text.npos) return;
  std::vector<int> dropped;
  std::u32string kept;
  for (int i = 0; i < std::ssize(text); ++i) {
    if (starts_crlf(text, i)) {
      dropped.push_back(i);
    } else {
      kept += text[i] == '\r' ? U'\n' : text[i];
    }
  }
  text = std::move(kept);
  const auto shift = [&](int& offset) {
    offset -= std::ranges::lower_bound(dropped, offset) - dropped.begin();
  };
  for (Entity& entity : document.entities) {
    for (Span& span : entity.spans) {
      shift(span.start);
      shift(span.end);
    }
  }
  for (Span& token : document.tokens) {
    shift(token.start);
    shift(token.end);
  }
}

}  // namespace kdlab
