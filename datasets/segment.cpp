#include "datasets/segment.h"

#include <unicode/brkiter.h>

#include <algorithm>
#include <format>
#include <memory>
#include <utility>

#include "datasets/io/input_error.h"
#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

icu::BreakIterator& sentence_breaker() {
  thread_local const std::unique_ptr<icu::BreakIterator> breaker = [] {
    UErrorCode status = U_ZERO_ERROR;
    // ss=standard keeps abbreviations such as "Mr." from ending a sentence.
    auto* created = icu::BreakIterator::createSentenceInstance(icu::Locale("en@ss=standard"), status);
    if (U_FAILURE(status)) throw std::runtime_error(std::format("ICU: {}", u_errorName(status)));
    return std::unique_ptr<icu::BreakIterator>(created);
  }();
  return *breaker;
}

/// Adds the ends within one paragraph. ICU ends a sentence at every line break, so it is shown spaces
/// instead.
void add_paragraph_ends(std::u32string_view text, Span paragraph, std::vector<int>& ends) {
  icu::UnicodeString units;
  for (const char32_t c : slice(text, paragraph))
    units.append(is_space(c) ? UChar32{' '} : static_cast<UChar32>(c));
  icu::BreakIterator& breaker = sentence_breaker();
  breaker.setText(units);
  int position = paragraph.start;
  for (int last = breaker.first(), next = 0; (next = breaker.next()) != icu::BreakIterator::DONE;
       last = next) {
    ends.push_back(position += units.countChar32(last, next - last));
  }
}

/// From the entity's first character to its last, white space aside.
Span solid_hull(const Entity& entity, std::u32string_view text) {
  Span hull{static_cast<int>(text.size()), 0};
  for (const Span span : entity.spans) {
    const auto [start, end] = trim(span, text);
    if (start < end) hull = {std::min(hull.start, start), std::max(hull.end, end)};
  }
  return hull;
}

void drop_ends_inside(const AnnotatedText& text, std::vector<int>& ends) {
  std::vector<Span> hulls;
  hulls.reserve(text.entities.size());
  for (const Entity& entity : text.entities) hulls.push_back(solid_hull(entity, text.text));
  std::ranges::sort(hulls);
  auto hull = hulls.begin();
  int reach = 0;
  std::vector<int> kept;
  for (const int end : ends) {
    for (; hull != hulls.end() && hull->start < end; ++hull) reach = std::max(reach, hull->end);
    if (reach <= end) kept.push_back(end);
  }
  ends = std::move(kept);
}

}  // namespace

SentenceSplit sentence_split_named(std::string_view name) {
  if (name == "lines") return SentenceSplit::lines;
  if (name == "running") return SentenceSplit::running;
  throw InputError(std::format("sentences must be \"lines\" or \"running\", not {}", excerpt(name)));
}

std::vector<int> sentence_ends(std::u32string_view text, SentenceSplit split) {
  const int size = static_cast<int>(text.size());
  std::vector<int> ends;
  int paragraph = 0;
  bool blank = false;  // nothing but white space since the last line break
  for (int i = 0; i < size; ++i) {
    const char32_t c = text[i];
    if (split == SentenceSplit::lines) {
      if (is_line_break(c)) ends.push_back(i);
    } else if (!is_line_break(c)) {
      blank = blank && is_space(c);
    } else if (c == '\r' || i == 0 || text[i - 1] != '\r') {
      if (blank) add_paragraph_ends(text, {std::exchange(paragraph, i), i}, ends);
      blank = true;
    }
  }
  if (split == SentenceSplit::running) add_paragraph_ends(text, {paragraph, size}, ends);
  if (ends.empty() || ends.back() != size) ends.push_back(size);
  return ends;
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

std::vector<PlacedSentence> cut_sentences(AnnotatedText text, std::vector<int> ends, Reading reading,
                                          std::string_view file, Problems& problems, std::size_t first_line) {
  if (reading == Reading::strict) drop_ends_inside(text, ends);
  std::vector<PlacedSentence> placed = place_sentences(text.text, ends, first_line);
  annotate_placed(placed, std::move(text), reading, file, problems);
  return placed;
}

std::vector<PlacedSentence> place_sentences(std::u32string_view text, const std::vector<int>& ends,
                                            std::size_t first_line) {
  std::vector<PlacedSentence> placed;
  placed.reserve(std::min(ends.size(), text.size() / 32));
  std::size_t line = first_line;
  for (int from = 0, counted = 0; const int to : ends) {
    const Span span = trim({std::exchange(from, to), to}, text);
    if (span.start == span.end) continue;
    line += std::ranges::count(slice(text, {std::exchange(counted, span.start), span.start}), U'\n');
    placed.push_back({{.text = encode_utf8(slice(text, span))}, span.start, line, span.end - span.start, to});
  }
  return placed;
}

void annotate_placed(std::vector<PlacedSentence>& placed, AnnotatedText text, Reading reading,
                     std::string_view file, Problems& problems) {
  const bool strict = reading == Reading::strict;
  struct Home {
    int sentence = -1;
    int index = 0;
  };
  std::vector<Home> homes(text.entities.size());
  for (std::size_t i = 0; i < homes.size(); ++i) {
    Entity& entity = text.entities[i];
    if (entity.spans.empty()) continue;
    const int anchor = strict ? solid_hull(entity, text.text).start : entity.spans[0].start;
    const std::size_t s = std::ranges::upper_bound(placed, anchor, {}, &PlacedSentence::end) - placed.begin();
    if (s == placed.size()) {
      problems.add(file, s == 0 ? 1 : placed.back().line,
                   std::format("entity {} starts after this, the last sentence", entity.id));
      continue;
    }
    const auto move = [&](int offset) {
      offset -= static_cast<int>(placed[s].offset);
      return strict ? std::clamp(offset, 0, placed[s].length) : offset;
    };
    for (Span& span : entity.spans) span = {move(span.start), move(span.end)};
    std::vector<Entity>& entities = placed[s].sentence.entities;
    homes[i] = {static_cast<int>(s), static_cast<int>(entities.size())};
    entities.push_back(std::move(entity));
  }
  for (Relation& relation : text.relations) {
    const Home head = homes[relation.head], tail = homes[relation.tail];
    if (head.sentence < 0 || tail.sentence < 0) continue;
    Sentence& sentence = placed[head.sentence].sentence;
    if (head.sentence == tail.sentence) {
      sentence.relations.push_back({std::move(relation.label), head.index, tail.index, relation.confidence});
    } else if (strict) {
      sentence.crossing.push_back(std::move(relation.label));
    }
  }
  for (const PlacedSentence& one : placed) {
    const std::string fault = past_limits(one.length, one.sentence.entities.size());
    if (!fault.empty()) problems.add(file, one.line, fault);
  }
}

}  // namespace kdlab
