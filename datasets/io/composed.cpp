#include "datasets/io/composed.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <stdexcept>

namespace kdlab {
namespace {

/// No code point below the combining marks composes with another, or is replaced.
constexpr auto is_plain_latin = [](char32_t c) { return c < 0x300; };

const icu::Normalizer2& composer() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return *nfc;
}

}  // namespace

bool is_composed(std::u32string_view text) { return composed(text) == text; }

std::u32string composed(std::u32string_view text) {
  if (std::ranges::all_of(text, is_plain_latin)) return std::u32string(text);
  icu::UnicodeString units;
  for (const char32_t c : text) units.append(static_cast<UChar32>(c));
  UErrorCode status = U_ZERO_ERROR;
  units = composer().normalize(units, status);
  std::u32string result;
  for (int i = 0; i < units.length(); i = units.moveIndex32(i, 1))
    result += static_cast<char32_t>(units.char32At(i));
  return result;
}

ComposedText composed_with_origins(std::u32string_view text) {
  const icu::Normalizer2& nfc = composer();
  const int size = static_cast<int>(text.size());
  ComposedText result;
  // A letter with its marks composes regardless of its neighbours.
  for (int start = 0, end = 1; start < size; start = end++) {
    while (end < size && !nfc.hasBoundaryBefore(static_cast<UChar32>(text[end]))) ++end;
    for (int offset = start; const char32_t c : composed(text.substr(start, end - start))) {
      result.text += c;
      result.origins.push_back(std::min(offset++, end - 1));
    }
  }
  result.origins.push_back(size);
  return result;
}

}  // namespace kdlab
