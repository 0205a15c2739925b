#include "datasets/sentences.h"

#include <unicode/brkiter.h>

#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <utility>

#include "datasets/io/composed.h"
#include "datasets/io/input_error.h"
#include "datasets/io/input_limits.h"
#include "datasets/words.h"

namespace kdlab {
namespace {

icu::BreakIterator& sentence_breaker(const std::string& language) {
  thread_local std::map<std::string, std::unique_ptr<icu::BreakIterator>> breakers;
  auto& breaker = breakers[language];
  if (!breaker) {
    // ss=standard keeps the language's usual abbreviations, such as "Mr.", from ending a sentence.
    const std::string locale = (language.empty() ? "en" : language) + "@ss=standard";
    UErrorCode status = U_ZERO_ERROR;
    breaker.reset(icu::BreakIterator::createSentenceInstance(icu::Locale(locale.c_str()), status));
    if (U_FAILURE(status)) throw std::runtime_error(std::format("ICU: {}", u_errorName(status)));
  }
  return *breaker;
}

/// Adds the ends within one paragraph, and its own.
void add_paragraph_ends(std::u32string_view text, Span paragraph, const SentenceRules& rules,
                        std::vector<int>& ends) {
  const ComposedText shown = composed_with_origins(slice(text, paragraph));
  icu::UnicodeString units;
  // ICU ends a sentence at every line break, so it is shown spaces instead.
  for (const char32_t c : shown.text) units.append(is_space(c) ? UChar32{' '} : static_cast<UChar32>(c));
  icu::BreakIterator& breaker = sentence_breaker(rules.language);
  breaker.setText(units);
  int position = 0;
  for (int last = breaker.first(), next = 0; (next = breaker.next()) != icu::BreakIterator::DONE;
       last = next) {
    position += units.countChar32(last, next - last);
    const int end = paragraph.start + shown.origins[position];
    if (end == paragraph.end || !follows_abbreviation(text, end, rules.abbreviations)) ends.push_back(end);
  }
}

std::vector<int> line_ends(std::u32string_view text, const SentenceRules& rules) {
  std::vector<int> ends;
  for (int start = 0, end = 0; end <= std::ssize(text); ++end) {
    if (end < std::ssize(text) && !is_line_break(text[end])) continue;
    const Span line{std::exchange(start, end), end};
    const auto is_over = [&](auto count) { return rules.longest_line > 0 && count > rules.longest_line; };
    if (is_over(line.end - line.start) && is_over(std::ssize(split_words(slice(text, line))))) {
      add_paragraph_ends(text, line, rules, ends);
    } else if (ends.empty() || line.end > line.start) {
      ends.push_back(end);
    }
  }
  return ends;
}

std::vector<int> running_ends(std::u32string_view text, const SentenceRules& rules) {
  const int size = static_cast<int>(text.size());
  std::vector<int> ends;
  int paragraph = 0;
  bool blank = false;  // nothing but white space since the last line break
  for (int i = 0; i < size; ++i) {
    const char32_t c = text[i];
    if (!is_line_break(c)) {
      blank = blank && is_space(c);
    } else if (c == '\r' || i == 0 || text[i - 1] != '\r') {
      if (blank) add_paragraph_ends(text, {std::exchange(paragraph, i), i}, rules, ends);
      blank = true;
    }
  }
  add_paragraph_ends(text, {paragraph, size}, rules, ends);
  return ends;
}

}  // namespace

SentenceSplit sentence_split_named(std::string_view name) {
  if (name == "lines") return SentenceSplit::lines;
  if (name == "running") return SentenceSplit::running;
  throw InputError(std::format("sentences must be \"lines\" or \"running\", not {}", excerpt(name)));
}

const char* sentence_split_name(SentenceSplit split) {
  return split == SentenceSplit::lines ? "lines" : "running";
}

bool is_language_code(std::string_view code) {
  for (const char* const* known = icu::Locale::getISOLanguages(); *known != nullptr; ++known) {
    if (code == *known) return true;
  }
  return false;
}

std::vector<int> sentence_ends(std::u32string_view text, const SentenceRules& rules) {
  return rules.split == SentenceSplit::lines ? line_ends(text, rules) : running_ends(text, rules);
}

void set_sentences(Document& document, const std::vector<int>& ends) {
  document.sentences.clear();
  std::size_t line = document.line;
  for (int from = 0, counted = 0; const int to : ends) {
    const Span span = trim({std::exchange(from, to), to}, document.text);
    if (span.start == span.end) continue;
    line += std::ranges::count(slice(document.text, {std::exchange(counted, span.start), span.start}), U'\n');
    document.sentences.push_back({span, line});
  }
}

void cut_sentences(Document& document, const SentenceRules& rules) {
  if (document.sentences.empty()) set_sentences(document, sentence_ends(document.text, rules));
}

Document with_whole_entities(Document document) {
  if (document.sentences.size() < 2) return document;
  std::vector<int> reaches(document.sentences.size());  // of the entities that start in each sentence
  for (const Entity& entity : document.entities) {
    int& reach = reaches[sentence_of(entity, document)];
    reach = std::max(reach, solid_hull(entity.spans, document.text).end);
  }
  int reach = 0;
  for (int i = 0; const Sentence& sentence : std::exchange(document.sentences, {})) {
    if (reach <= sentence.span.start) document.sentences.push_back(sentence);
    document.sentences.back().span.end = sentence.span.end;
    reach = std::max(reach, reaches[i++]);
  }
  return document;
}

std::string past_limits(std::size_t length, std::size_t entities) {
  if (length > max_sentence_length) {
    return std::format(
        "a sentence is over the limit of {} characters; if lines are paragraphs, set sentences to "
        "\"running\"",
        max_sentence_length);
  }
  if (entities <= max_sentence_entities) return "";
  return std::format("a sentence has {} entities, over the limit of {}", entities, max_sentence_entities);
}

void check_limits(const Document& document, Problems& problems) {
  std::vector<std::size_t> entities(sentence_count(document));
  for (const Entity& entity : document.entities) ++entities[sentence_of(entity, document)];
  for (int i = 0; const auto& [span, line] : document.sentences) {
    const std::string fault = past_limits(span.end - span.start, entities[i++]);
    if (!fault.empty()) problems.add(document.file, line, fault);
  }
}

}  // namespace kdlab
