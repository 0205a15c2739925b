#include "framework/models/heads/span_index.h"

#include <algorithm>

namespace kdlab {

SpanIndex::SpanIndex(const std::vector<const Example*>& examples, int widest) {
  using enum Example::Boundary;
  for (const Example* example : examples) {
    const std::vector<Example::Boundary>& after = example->boundaries;
    const int words = std::ssize(after), offset = word_starts.back();
    for (int from = 0; from < words; ++from) {
      if (from > 0 && after[from - 1] == word) continue;
      for (int to = from; to < std::min(from + widest, words); ++to) {
        if (after[to] == word) continue;
        first.push_back(offset + from);
        last.push_back(offset + to);
        extra_words.push_back(to - from);
        if (after[to] == sentence) break;
      }
    }
    word_starts.push_back(offset + words);
    candidate_starts.push_back(std::ssize(first));
  }
}

std::optional<int> SpanIndex::find(int first_word, int last_word) const {
  for (int i = std::ranges::lower_bound(first, first_word) - first.begin();
       i < std::ssize(first) && first[i] == first_word; ++i) {
    if (last[i] == last_word) return i;
  }
  return std::nullopt;
}

}  // namespace kdlab
