#pragma once

#include <compare>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kdlab {

/// A stretch of a text in Unicode code points, end exclusive.
struct Span {
  int start = 0;
  int end = 0;
  auto operator<=>(const Span&) const = default;
};

/// The code points of UTF-8 text, which offsets index. Throws InputError on anything else, NUL included,
/// naming `file` and the line, of which `bytes` starts in `first_line`.
std::u32string decode_utf8(std::string_view bytes, std::string_view file = "text",
                           std::size_t first_line = 1);
std::string encode_utf8(std::u32string_view text);

/// A file's bytes. Throws InputError unless they are UTF-8 and within the size limit.
std::string read_text(const std::filesystem::path& path);

/// Unicode white space, and the byte-order mark.
bool is_space(char32_t c);
inline bool is_line_break(char32_t c) { return c == '\n' || c == '\r'; }

/// The part of the span that lies in the text. It may be empty.
Span clamp_span(Span span, std::u32string_view text);

/// The same without white space at its ends.
Span trim(Span span, std::u32string_view text);

/// The part of the text that the span covers.
std::u32string_view slice(std::u32string_view text, Span span);

/// What the spans cover, joined by spaces, with each line break a space too.
std::string join_spans(const std::vector<Span>& spans, std::u32string_view text);

/// The characters that the spans cover, white space aside, as the fewest spans in ascending order.
std::vector<Span> solid_spans(std::vector<Span> spans, std::u32string_view text);

/// The same, with the spans joined that have only white space between them.
std::vector<Span> contiguous_spans(std::vector<Span> spans, std::u32string_view text);

/// From the first of those characters to the last.
Span solid_hull(const std::vector<Span>& spans, std::u32string_view text);

/// The lines, which end in LF, CRLF or CR, without blanks or a byte-order mark around them.
std::vector<std::string_view> split_lines(std::string_view text);

/// Takes the first of those lines off the text.
std::string_view take_line(std::string_view& text);

/// The pieces between blanks.
std::vector<std::string_view> split_fields(std::string_view line);

/// Takes the first of those pieces off the line. It is empty if there is none.
std::string_view take_field(std::string_view& line);

/// The pieces between tabs, empty ones too, without the spaces around them.
std::vector<std::string_view> split_at_tabs(std::string_view line);

/// The value of a string of digits; -1 for any other string, or a value too large.
int whole_number(std::string_view digits);

std::string ascii_lower(std::string_view text);

/// The start of a user's text, in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace kdlab
