#include "framework/tokenize/pattern.h"

#include <unicode/regex.h>

#include <memory>

#include "framework/tokenize/characters.h"

namespace kdlab::subword {
namespace {

/// In ICU's steps of about a millisecond. It ends an expression that backtracks without bound.
constexpr int regex_time_limit = 1000;

/// Collects the stretches of a text from its matches, which must come in order.
class Stretches {
 public:
  explicit Stretches(std::string_view text) : text_(text) {}

  void add_match(std::size_t start, std::size_t end) {
    add_gap(start);
    stretches_.push_back({text_.substr(start, end - start), true});
    covered_ = end;
  }

  std::vector<Stretch> finish() {
    add_gap(text_.size());
    return std::move(stretches_);
  }

 private:
  void add_gap(std::size_t end) {
    if (covered_ < end) stretches_.push_back({text_.substr(covered_, end - covered_)});
  }

  std::string_view text_;
  std::size_t covered_ = 0;
  std::vector<Stretch> stretches_;
};

}  // namespace

Pattern literal_pattern(std::string literal) {
  if (literal.empty()) throw InputError("a pattern is empty");
  return [literal = std::move(literal)](std::string_view text) {
    Stretches stretches(text);
    for (std::size_t at = 0; (at = text.find(literal, at)) != text.npos; at += literal.size()) {
      stretches.add_match(at, at + literal.size());
    }
    return stretches.finish();
  };
}

Pattern regex_pattern(std::string_view expression) {
  UErrorCode status = U_ZERO_ERROR;
  const std::shared_ptr<const icu::RegexPattern> regex(
      icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(expression), UREGEX_MULTILINE, status));
  if (U_FAILURE(status)) unsupported("regular expression", expression);
  return [regex, source = std::string(expression)](std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer input = icu_text(text, status);
    const std::unique_ptr<icu::RegexMatcher> matcher(regex->matcher(status));
    matcher->reset(input.getAlias()).setTimeLimit(regex_time_limit, status);
    Stretches stretches(text);
    while (matcher->find(status)) stretches.add_match(matcher->start(status), matcher->end(status));
    if (U_FAILURE(status)) {
      throw InputError(
          std::format("the tokenizer's regular expression '{}' failed: {}", source, u_errorName(status)));
    }
    return stretches.finish();
  };
}

Pattern character_pattern(bool (*in_class)(UChar32)) {
  return [in_class](std::string_view text) {
    Stretches stretches(text);
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
      if (in_class(next_character(text, end))) stretches.add_match(start, end);
    }
    return stretches.finish();
  };
}

Pattern read_pattern(const json::value& description) {
  if (member(description, "Regex").is_null()) {
    return literal_pattern(std::string(required<std::string_view>(description, "String")));
  }
  return regex_pattern(required<std::string_view>(description, "Regex"));
}

std::string replace_all(std::string_view text, const Pattern& pattern, std::string_view replacement) {
  std::string result;
  for (const Stretch& stretch : pattern(text)) result += stretch.matched ? replacement : stretch.text;
  return result;
}

}  // namespace kdlab::subword
