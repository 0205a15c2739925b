#pragma once

#include <unicode/uchar.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace kdlab::subword {

/// The code point at the byte offset `at` of UTF-8 text. Moves `at` past it.
inline UChar32 next_character(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions)
  U8_NEXT_OR_FFFD(reinterpret_cast<const std::uint8_t*>(text.data()), at, text.size(), c);
  return c;
}

/// Calls `visit` with each code point of UTF-8 text, and with the bytes that spell it.
void each_character(std::string_view text, auto visit) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    const UChar32 c = next_character(text, end);
    visit(c, text.substr(start, end - start));
  }
}

/// The text as ICU's searches take it. They then give byte offsets.
inline icu::LocalUTextPointer icu_text(std::string_view text, UErrorCode& status) {
  return icu::LocalUTextPointer(utext_openUTF8(nullptr, std::data(text), std::ssize(text), &status));
}

/// The text without the white space at its start, its end or both.
inline std::string_view strip(std::string_view text, bool left, bool right) {
  std::size_t first = text.size(), last = 0;
  each_character(text, [&](UChar32 c, std::string_view bytes) {
    if (u_isUWhiteSpace(c)) return;
    const std::size_t start = bytes.data() - text.data();
    if (last == 0) first = start;
    last = start + bytes.size();
  });
  return text.substr(0, right ? last : text.size()).substr(left && (last > 0 || !right) ? first : 0);
}

/// Whether the character is in one of ICU's general categories, such as U_GC_P_MASK for punctuation.
inline bool in_category(UChar32 c, std::uint32_t mask) { return (U_GET_GC_MASK(c) & mask) != 0; }

/// What \w matches in Unicode's regular expressions.
inline bool is_word_character(UChar32 c) {
  return u_isUAlphabetic(c) || in_category(c, U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK) ||
         u_hasBinaryProperty(c, UCHAR_JOIN_CONTROL);
}

}  // namespace kdlab::subword
