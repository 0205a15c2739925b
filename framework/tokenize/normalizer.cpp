#include "framework/tokenize/normalizer.h"

#include <unicode/casemap.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "framework/tokenize/characters.h"
#include "framework/tokenize/charsmap.h"
#include "framework/tokenize/pattern.h"

namespace kdlab::subword {
namespace {

using Ranges = std::initializer_list<std::pair<UChar32, UChar32>>;

bool in_ranges(UChar32 c, Ranges ranges) {
  return std::ranges::any_of(ranges, [c](auto range) { return range.first <= c && c <= range.second; });
}

Normalizer in_turn(std::vector<Normalizer> steps) {
  return [steps = std::move(steps)](std::string_view text) {
    std::string result(text);
    for (const Normalizer& step : steps) result = step(result);
    return result;
  };
}

/// `rewrite` takes a code point, its bytes, and the string to which it appends what they become.
Normalizer by_character(auto rewrite) {
  return [rewrite](std::string_view text) {
    std::string result;
    each_character(text, [&](UChar32 c, std::string_view bytes) { rewrite(c, bytes, result); });
    return result;
  };
}

Normalizer without_category(std::uint32_t mask) {
  return by_character([mask](UChar32 c, std::string_view bytes, std::string& result) {
    if (!in_category(c, mask)) result += bytes;
  });
}

Normalizer normal_form(const icu::Normalizer2* (*instance)(UErrorCode&)) {
  return [instance](std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::string result;
    icu::StringByteSink sink(&result);
    instance(status)->normalizeUTF8(0, text, sink, nullptr, status);
    return result;
  };
}

/// Each character is lowered on its own, so a final sigma gets no special form.
void lower(UChar32, std::string_view bytes, std::string& result) {
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink sink(&result);
  icu::CaseMap::utf8ToLower("", 0, bytes, sink, nullptr, status);
}

void clean_for_bert(UChar32 c, std::string_view bytes, std::string& result) {
  const bool control = c == 0xFFFD || in_category(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
  if (!control || c == '\t' || c == '\n' || c == '\r') result += u_isUWhiteSpace(c) ? " " : bytes;
}

/// The ranges are those of Transformers, which are not quite Unicode's blocks.
void space_ideograph(UChar32 c, std::string_view bytes, std::string& result) {
  // clang-format off
  const bool ideograph = in_ranges(c, {{0x3400, 0x4DBF}, {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF},
                                       {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}});
  // clang-format on
  const std::string_view space = ideograph ? " " : "";
  result.append(space).append(bytes).append(space);
}

/// SentencePiece's cleaning for machine translation: some controls go, and some characters become spaces.
void clean_for_nmt(UChar32 c, std::string_view bytes, std::string& result) {
  if (in_ranges(c, {{0x01, 0x08}, {0x0B, 0x0B}, {0x0E, 0x1F}, {0x7F, 0x7F}, {0x8F, 0x8F}, {0x9F, 0x9F}}))
    return;
  constexpr std::u32string_view spaces =
      U"\t\n\f\r\u1680\u200B\u200C\u200D\u200E\u200F\u2028\u2029\u2581\uFEFF\uFFFD";
  result += spaces.find(c) == spaces.npos ? bytes : " ";
}

Normalizer bert_normalizer(const json::value& description) {
  const bool lowercase = value_or(description, "lowercase", true);
  std::vector<Normalizer> steps;
  if (value_or(description, "clean_text", true)) steps.push_back(by_character(clean_for_bert));
  if (value_or(description, "handle_chinese_chars", true)) steps.push_back(by_character(space_ideograph));
  if (value_or(description, "strip_accents", lowercase)) {
    steps.push_back(normal_form(icu::Normalizer2::getNFDInstance));
    steps.push_back(without_category(U_GC_MN_MASK));
  }
  if (lowercase) steps.push_back(by_character(lower));
  return in_turn(std::move(steps));
}

}  // namespace

Normalizer make_normalizer(const json::value& description) {
  if (description.is_null()) return in_turn({});
  const auto text_of = [&](const char* key) {
    return std::string(required<std::string_view>(description, key));
  };
  const std::string type = text_of("type");
  if (type == "Sequence") {
    std::vector<Normalizer> steps;
    for (const json::value& step : items(description, "normalizers")) steps.push_back(make_normalizer(step));
    return in_turn(std::move(steps));
  }
  if (type == "BertNormalizer") return bert_normalizer(description);
  if (type == "Precompiled") return Charsmap(text_of("precompiled_charsmap"));
  if (type == "NFC") return normal_form(icu::Normalizer2::getNFCInstance);
  if (type == "NFD") return normal_form(icu::Normalizer2::getNFDInstance);
  if (type == "NFKC") return normal_form(icu::Normalizer2::getNFKCInstance);
  if (type == "NFKD") return normal_form(icu::Normalizer2::getNFKDInstance);
  if (type == "Lowercase") return by_character(lower);
  if (type == "StripAccents") return without_category(U_GC_M_MASK);
  if (type == "Nmt") return by_character(clean_for_nmt);
  if (type == "Strip") {
    return [left = required<bool>(description, "strip_left"),
            right = required<bool>(description, "strip_right")](std::string_view text) {
      return std::string(strip(text, left, right));
    };
  }
  if (type == "Prepend") {
    return [prefix = text_of("prepend")](std::string_view text) {
      return text.empty() ? "" : prefix + std::string(text);
    };
  }
  if (type == "Replace") {
    return [pattern = read_pattern(member(description, "pattern")), content = text_of("content")](
               std::string_view text) { return replace_all(text, pattern, content); };
  }
  unsupported("normalizer", type);
}

}  // namespace kdlab::subword
