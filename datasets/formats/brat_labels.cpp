#include "datasets/formats/brat_labels.h"

#include <unicode/utf.h>

#include <charconv>
#include <cstdint>
#include <format>

#include "datasets/io/text.h"

namespace kdlab {
namespace {

std::string spelled_code_point(std::uint32_t c) { return std::format("_x{:04X}_", c); }

}  // namespace

std::string to_brat_label(std::string_view label) {
  const std::u32string characters = decode_utf8(label);
  std::string safe;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const char32_t c = characters[i];
    // An "_x" of the label's own could be taken for the start of a spelling.
    const bool ambiguous = characters.compare(i, 2, U"_x") == 0 && i + 2 < characters.size() &&
                           characters[i + 2] < 0x80 && std::isxdigit(characters[i + 2]);
    const bool plain = c < 0x80 && (std::isalnum(c) || c == '-' || c == '_') && !ambiguous;
    safe += plain ? std::string(1, static_cast<char>(c)) : spelled_code_point(c);
  }
  return safe;
}

std::string from_brat_label(std::string_view label) {
  std::string original;
  while (!label.empty()) {
    std::uint32_t c = 0;
    if (label.starts_with("_x")) std::from_chars(label.data() + 2, label.data() + label.size(), c, 16);
    const bool spelled = c >= ' ' && U_IS_UNICODE_CHAR(c) && label.starts_with(spelled_code_point(c));
    original += spelled ? encode_utf8(std::u32string(1, c)) : std::string(1, label[0]);
    label.remove_prefix(spelled ? spelled_code_point(c).size() : 1);
  }
  return original;
}

}  // namespace kdlab
