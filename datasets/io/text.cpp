#include "datasets/io/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "datasets/io/input_limits.h"

namespace kdlab {
namespace {

/// Reads the code point at `next` and moves past it.
char32_t next_code_point(std::string_view bytes, std::size_t& next, std::string_view file,
                         std::size_t first_line) {
  const std::size_t start = next;
  UChar32 c = 0;
  U8_NEXT(bytes, next, bytes.size(), c);  // NOLINT(bugprone-*): ICU's macro
  if (c > 0) return static_cast<char32_t>(c);
  throw InputError(std::format("{}:{}: not UTF-8 text (byte 0x{:02X}); save the file as UTF-8", file,
                               first_line + std::ranges::count(bytes.substr(0, start), '\n'),
                               static_cast<unsigned char>(bytes[start])));
}

/// Whether the next 16 bytes are all ASCII, as most are. Without branches, so that it is vectorised.
constexpr std::size_t ascii_run = 16;
bool starts_ascii_run(std::string_view bytes, std::size_t next) {
  if (bytes.size() - next < ascii_run) return false;
  unsigned char other = 0;
  for (std::size_t i = 0; i < ascii_run; ++i) other |= static_cast<signed char>(bytes[next + i]) <= 0;
  return other == 0;
}

constexpr auto is_blank = [](char c) { return c == ' ' || c == '\t'; };

}  // namespace

std::u32string decode_utf8(std::string_view bytes, std::string_view file, std::size_t first_line) {
  std::u32string text(bytes.size(), 0);
  char32_t* end = text.data();
  for (std::size_t next = 0; next < bytes.size();) {
    const auto ascii = static_cast<signed char>(bytes[next]);
    *end++ =
        ascii > 0 ? static_cast<char32_t>(bytes[next++]) : next_code_point(bytes, next, file, first_line);
  }
  text.resize(end - text.data());
  return text;
}

std::string encode_utf8(std::u32string_view text) {
  std::string bytes;
  std::array<char, 1024> block;
  while (!text.empty()) {
    const std::u32string_view part = text.substr(0, block.size() / U8_MAX_LENGTH);
    std::size_t size = 0;
    for (const char32_t c : part) U8_APPEND_UNSAFE(block, size, c);
    bytes.append(block.data(), size);
    text.remove_prefix(part.size());
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path) {
  std::error_code unknown;  // read_file explains a missing file, and a pipe has no size
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > max_file_bytes) {
    throw InputError(std::format("{} is over the limit of {} MiB for one file; divide it", path.string(),
                                 max_file_bytes >> 20));
  }
  std::string bytes = read_file(path);
  for (std::size_t next = 0; next < bytes.size();) {
    if (starts_ascii_run(bytes, next)) {
      next += ascii_run;
      continue;
    }
    const std::size_t stop = std::min(next + ascii_run, bytes.size());
    while (next < stop) next_code_point(bytes, next, path.native(), 1);
  }
  return bytes;
}

bool is_space(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return c == 0xFEFF || u_isUWhiteSpace(static_cast<UChar32>(c));
}

Span clamp_span(Span span, std::u32string_view text) {
  const int size = static_cast<int>(text.size());
  const int start = std::clamp(span.start, 0, size);
  return {start, std::clamp(span.end, start, size)};
}

Span trim(Span span, std::u32string_view text) {
  auto [start, end] = clamp_span(span, text);
  while (start < end && is_space(text[start])) ++start;
  while (start < end && is_space(text[end - 1])) --end;
  return {start, end};
}

std::u32string_view slice(std::u32string_view text, Span span) {
  const auto [start, end] = clamp_span(span, text);
  return text.substr(start, end - start);
}

std::string join_spans(const std::vector<Span>& spans, std::u32string_view text) {
  std::string joined;
  for (const Span& span : spans) {
    if (&span != spans.data()) joined += ' ';
    joined += encode_utf8(slice(text, span));
  }
  std::ranges::replace_if(joined, is_line_break, ' ');
  return joined;
}

std::vector<Span> solid_spans(std::vector<Span> spans, std::u32string_view text) {
  std::ranges::sort(spans);
  std::vector<Span> solid;
  int next = 0;
  for (const Span span : spans) {
    const auto [start, end] = clamp_span(span, text);
    for (next = std::max(next, start); next < end; ++next) {
      if (is_space(text[next])) continue;
      if (solid.empty() || solid.back().end != next) solid.push_back({next, next});
      ++solid.back().end;
    }
  }
  return solid;
}

std::vector<Span> contiguous_spans(std::vector<Span> spans, std::u32string_view text) {
  std::vector<Span> joined;
  for (const Span span : solid_spans(std::move(spans), text)) {
    if (joined.empty() || !std::ranges::all_of(slice(text, {joined.back().end, span.start}), is_space))
      joined.push_back(span);
    joined.back().end = span.end;
  }
  return joined;
}

Span solid_hull(const std::vector<Span>& spans, std::u32string_view text) {
  Span hull{static_cast<int>(text.size()), 0};
  for (const Span span : spans) {
    const auto [start, end] = trim(span, text);
    if (start < end) hull = {std::min(hull.start, start), std::max(hull.end, end)};
  }
  return hull;
}

std::string_view take_line(std::string_view& text) {
  // Searching a window at a time keeps a text without one kind of line break from being read over and over.
  std::size_t length = 0;
  for (std::size_t found = text.npos; found == text.npos && length < text.size();) {
    const std::string_view window = text.substr(length, 128);
    found = std::min(window.find('\n'), window.find('\r'));
    length += std::min(found, window.size());
  }
  std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  if (line.starts_with("\uFEFF")) line.remove_prefix(3);
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

std::string_view take_field(std::string_view& line) {
  const auto start = std::ranges::find_if_not(line, is_blank),
             end = std::find_if(start, line.end(), is_blank);
  line = {end, line.end()};
  return {start, end};
}

std::vector<std::string_view> split_fields(std::string_view line) {
  std::vector<std::string_view> fields;
  for (std::string_view field; !(field = take_field(line)).empty();) fields.push_back(field);
  return fields;
}

std::vector<std::string_view> split_at_tabs(std::string_view line) {
  std::vector<std::string_view> fields;
  for (std::size_t start = 0; start <= line.size();) {
    std::string_view field = line.substr(start, line.find('\t', start) - start);
    start += field.size() + 1;
    while (field.starts_with(' ')) field.remove_prefix(1);
    while (field.ends_with(' ')) field.remove_suffix(1);
    fields.push_back(field);
  }
  return fields;
}

int whole_number(std::string_view digits) {
  int value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error != std::errc() || end != digits.data() + digits.size() || value < 0 ? -1 : value;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && U8_IS_TRAIL(text[length])) --length;
  std::string start(text.substr(0, length));
  std::ranges::replace_if(start, [](unsigned char c) { return c < ' '; }, ' ');
  return std::format("\"{}{}\"", start, length < text.size() ? "..." : "");
}

}  // namespace kdlab
