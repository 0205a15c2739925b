#include "framework/predict/text_stream.h"

#include <unicode/utf8.h>

#include <algorithm>

#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"

namespace kdlab {

namespace {

/// Of the ends in a text that goes on, drops those that what follows could still change. If that would hold
/// back more than sentences can be long, all stay, and the text is refused at once.
void keep_settled(std::vector<int>& ends, std::u32string_view text, SentenceSplit split) {
  const int size = std::ssize(text), longest = max_sentence_length;
  const auto count_until = [&](int offset) { return std::ranges::upper_bound(ends, offset) - ends.begin(); };
  const auto is_overlong = [&](std::ptrdiff_t count) {
    return size - (count == 0 ? 0 : ends[count - 1]) > 3 * longest;
  };
  // In running text the last sentence may go on, and that can also undo the cut before it.
  std::ptrdiff_t settled = std::max<std::ptrdiff_t>(std::ssize(ends) - 2, 0);
  if (split == SentenceSplit::lines) {
    settled = count_until(static_cast<int>(text.find_last_of(U"\r\n")));
    // What is left of a very long line must still be long enough to be cut.
    if (is_overlong(settled)) settled = count_until(size - longest);
  }
  if (!is_overlong(settled)) ends.resize(settled);
}

}  // namespace

void stream_sentences(const ReadBlock& read, const std::string& file, const SentenceRules& rules,
                      const std::function<void(Document, TextPosition)>& take) {
  std::string bytes;       // not decoded yet
  std::u32string pending;  // not handed over yet
  TextPosition before;
  std::size_t line = 1;  // in which `pending` starts
  for (bool ended = false; !ended;) {
    const std::string block = read();
    ended = block.empty();
    bytes += block;
    int whole = static_cast<int>(bytes.size());
    if (!ended) U8_TRUNCATE_IF_INCOMPLETE(bytes.data(), 0, whole);  // NOLINT(bugprone-*): ICU's macro
    pending += decode_utf8(std::string_view(bytes).substr(0, whole), file,
                           line + std::ranges::count(pending, U'\n'));
    bytes.erase(0, whole);

    std::vector<int> ends = sentence_ends(pending, rules);
    if (!ended) keep_settled(ends, pending, rules.split);
    if (ends.empty()) continue;

    Document part{.text = pending.substr(0, ends.back()), .file = file, .line = line};
    pending.erase(0, part.text.size());
    set_sentences(part, ends);
    Problems problems;
    check_limits(part, problems);
    problems.throw_if_any();
    const TextPosition start = before;
    before = {start.offset + std::ssize(part.text), start.sentence + std::ssize(part.sentences)};
    line += std::ranges::count(part.text, U'\n');
    if (!part.sentences.empty()) take(std::move(part), start);
  }
}

}  // namespace kdlab
