#include "datasets/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <format>

#include "datasets/files.h"
#include "datasets/input_error.h"
#include "datasets/input_limits.h"

namespace kdlab {
namespace {

template <class Visit>
void each_code_point(std::string_view bytes, std::string_view file, std::size_t first_line, Visit visit) {
  const char* data = bytes.data();
  for (std::size_t next = 0, size = bytes.size(); next < size;) {
    const std::size_t start = next;
    UChar32 c = 0;
    U8_NEXT(data, next, size, c);  // NOLINT(bugprone-*): ICU's macro
    if (c <= 0) {
      throw InputError(std::format("{}:{}: not UTF-8 text (byte 0x{:02X}); save the file as UTF-8", file,
                                   first_line + std::count(data, data + start, '\n'),
                                   static_cast<unsigned char>(data[start])));
    }
    visit(static_cast<char32_t>(c));
  }
}

Span clamp_span(Span span, std::u32string_view text) {
  const int size = static_cast<int>(text.size());
  const int start = std::clamp(span.start, 0, size);
  return {start, std::clamp(span.end, start, size)};
}

}  // namespace

std::u32string decode_utf8(std::string_view bytes, std::string_view file, std::size_t first_line) {
  std::u32string text(bytes.size(), 0);
  char32_t* end = text.data();
  each_code_point(bytes, file, first_line, [&](char32_t c) { *end++ = c; });
  text.resize(end - text.data());
  return text;
}

std::string encode_utf8(std::u32string_view text) {
  std::size_t size = 0;
  for (const char32_t c : text) size += U8_LENGTH(c);
  std::string bytes(size, 0);
  char* data = bytes.data();
  size = 0;
  for (const char32_t c : text) U8_APPEND_UNSAFE(data, size, c);
  return bytes;
}

std::string read_text(const std::filesystem::path& path) {
  std::error_code unknown;  // read_file explains a missing file, and a pipe has no size
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > max_file_bytes) {
    throw InputError(std::format("{} is over the limit of {} MiB for one file; divide it", path.string(),
                                 max_file_bytes >> 20));
  }
  std::string bytes = read_file(path);
  each_code_point(bytes, path.native(), 1, [](char32_t) {});
  return bytes;
}

bool is_space(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return c == 0xFEFF || u_isUWhiteSpace(static_cast<UChar32>(c));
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

std::string text_of(const Entity& entity, const Sentence& sentence) {
  return join_spans(entity.spans, decode_utf8(sentence.text));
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

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if(text, is_line_break) - text.begin();
    std::string_view line = text.substr(0, length);
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    if (line.starts_with("\uFEFF")) line.remove_prefix(3);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    lines.push_back(line.substr(0, line.find_last_not_of(" \t") + 1));
  }
  return lines;
}

std::vector<std::string_view> split_fields(std::string_view line, std::string_view separators) {
  std::vector<std::string_view> fields;
  for (std::size_t start = line.find_first_not_of(separators); start != line.npos;) {
    const std::size_t end = line.find_first_of(separators, start);
    fields.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return fields;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && U8_IS_TRAIL(text[length])) --length;
  std::string start(text.substr(0, length));
  std::ranges::replace_if(start, [](unsigned char c) { return c < ' '; }, ' ');
  return std::format("\"{}{}\"", start, length < text.size() ? "..." : "");
}

}  // namespace kdlab
