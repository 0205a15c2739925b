#include "framework/tokenize/charsmap.h"

#include <openssl/evp.h>
#include <unicode/brkiter.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "datasets/io/input_error.h"
#include "framework/tokenize/characters.h"

namespace kdlab::subword {
namespace {

/// Transformers looks a grapheme up as a whole only if it has fewer bytes than this.
constexpr std::size_t long_grapheme = 6;

// The fields of a trie's unit, as the darts-clone library packs them.
std::uint32_t unit_label(std::uint32_t unit) { return unit & 0x800000FF; }
std::uint32_t unit_value(std::uint32_t unit) { return unit & 0x7FFFFFFF; }
std::uint32_t unit_offset(std::uint32_t unit) { return (unit >> 10) << (unit & 0x200 ? 8 : 0); }
bool unit_ends_key(std::uint32_t unit) { return unit & 0x100; }

void each_grapheme(std::string_view text, auto visit) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80 && c != '\r'; })) {
    for (std::size_t at = 0; at < text.size(); ++at) visit(text.substr(at, 1));
    return;
  }
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer input = icu_text(text, status);
  breaks->setText(input.getAlias(), status);
  for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
    visit(text.substr(start, end - start));
  }
}

}  // namespace

Charsmap::Charsmap(std::string_view base64) {
  // The bytes are the trie's size, the trie and the replacements.
  std::vector<unsigned char> bytes(base64.size());
  const int size = EVP_DecodeBlock(bytes.data(), reinterpret_cast<const unsigned char*>(base64.data()),
                                   std::ssize(base64));
  std::uint32_t trie_size = 0;
  if (size >= 4) std::memcpy(&trie_size, bytes.data(), 4);
  if (trie_size == 0 || trie_size % 4 != 0 || trie_size > size - 4) {
    throw InputError("the normalizer's precompiled_charsmap is damaged");
  }
  units_.resize(trie_size / 4);
  std::memcpy(units_.data(), bytes.data() + 4, trie_size);
  replacements_.assign(bytes.begin() + 4 + trie_size, bytes.begin() + size);
}

std::optional<std::string_view> Charsmap::replacement(std::string_view text) const {
  std::size_t node = unit_offset(units_[0]);
  for (const unsigned char byte : text) {
    node ^= byte;
    if (byte == 0 || node >= units_.size() || unit_label(units_[node]) != byte) break;
    const std::uint32_t unit = units_[node];
    node ^= unit_offset(unit);
    if (!unit_ends_key(unit)) continue;
    if (node >= units_.size() || unit_value(units_[node]) > replacements_.size()) break;
    return replacements_.c_str() + unit_value(units_[node]);
  }
  return std::nullopt;
}

std::string Charsmap::operator()(std::string_view text) const {
  std::string result;
  each_grapheme(text, [&](std::string_view grapheme) {
    if (const auto whole = grapheme.size() < long_grapheme ? replacement(grapheme) : std::nullopt) {
      result += *whole;
    } else {
      each_character(grapheme,
                     [&](UChar32, std::string_view bytes) { result += replacement(bytes).value_or(bytes); });
    }
  });
  return result;
}

}  // namespace kdlab::subword
