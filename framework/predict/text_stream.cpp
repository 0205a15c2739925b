#include "framework/predict/text_stream.h"

#include <unicode/utf8.h>

#include <algorithm>

#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"

namespace kdlab {

void stream_sentences(const ReadBlock& read, std::string_view file, SentenceSplit split,
                      const std::function<void(std::vector<PlacedSentence>)>& take) {
  // The last sentence may go on in the next block, and in running text that can also undo the cut before it.
  const std::size_t unsettled = split == SentenceSplit::lines ? 1 : 2;
  std::string bytes;       // not decoded yet
  std::u32string pending;  // not handed over yet
  std::int64_t offset = 0;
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

    std::vector<int> ends = sentence_ends(pending, split);
    const std::size_t settled = ends.size() - std::min(ends.size(), unsettled);
    // Holding back more than two sentences can be would only put off their refusal.
    const bool overlong = pending.size() - (settled == 0 ? 0 : ends[settled - 1]) > 3 * max_sentence_length;
    if (!ended && !overlong) ends.resize(settled);
    if (ends.empty()) continue;

    const std::u32string text = pending.substr(0, ends.back());
    pending.erase(0, text.size());
    Problems problems;
    std::vector<PlacedSentence> batch =
        cut_sentences({text}, std::move(ends), Reading::strict, file, problems, line);
    problems.throw_if_any();
    for (PlacedSentence& placed : batch) placed.offset += offset;
    if (!batch.empty()) take(std::move(batch));
    offset += std::ssize(text);
    line += std::ranges::count(text, U'\n');
  }
}

}  // namespace kdlab
