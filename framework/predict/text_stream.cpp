#include "framework/predict/text_stream.h"

#include <unicode/utf8.h>

#include <algorithm>

#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"
#include "datasets/windows.h"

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

/// The sentences that follow may still join it.
void drop_last_window(Document& part, int words) {
  if (part.sentences.empty() || std::ssize(part.text) - part.sentences.back().span.end > widest_window_gap)
    return;
  const int start = sentence_windows(part, words).back().span.start;
  std::erase_if(part.sentences, [&](const Sentence& sentence) { return sentence.span.start >= start; });
  part.text.resize(start);
}

}  // namespace

void stream_sentences(const ReadBlock& read, const std::string& file, const SentenceRules& rules,
                      const std::function<void(Document, TextPosition)>& take,
                      const std::function<bool()>& is_awaited) {
  std::string bytes;       // not decoded yet
  std::u32string pending;  // not handed over yet
  std::vector<int> ends;   // of the sentences in it that are settled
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

    const int settled = ends.empty() ? 0 : ends.back();
    const auto rest = std::u32string_view(pending).substr(settled);
    std::vector<int> new_ends = sentence_ends(rest, rules);
    if (!ended) keep_settled(new_ends, rest, rules.split);
    for (const int end : new_ends) ends.push_back(settled + end);
    if (ends.empty()) continue;

    Document part{.text = pending.substr(0, ends.back()), .file = file, .line = line};
    set_sentences(part, ends);
    Problems problems;
    check_limits(part, problems);
    problems.throw_if_any();
    if (!ended && rules.window > 0 && !(is_awaited && is_awaited())) drop_last_window(part, rules.window);
    const int size = std::ssize(part.text);
    pending.erase(0, size);
    std::erase_if(ends, [&](int end) { return end <= size; });
    for (int& end : ends) end -= size;
    const TextPosition start = before;
    before = {start.offset + std::ssize(part.text), start.sentence + std::ssize(part.sentences)};
    line += std::ranges::count(part.text, U'\n');
    if (!part.sentences.empty()) take(std::move(part), start);
  }
}

}  // namespace kdlab
