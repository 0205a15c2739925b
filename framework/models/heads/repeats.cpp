#include "framework/models/heads/repeats.h"

#include <algorithm>
#include <limits>
#include <set>

namespace kdlab {
namespace {

struct Mentioned {
  std::set<Stem> stems;
  bool repeated = false;
  int rival_before = -1;                              // the first word of the nearest one
  int rival_after = std::numeric_limits<int>::max();  // the last word of the nearest one
};

Repeats::Likeness likeness_of(const std::set<Stem>& head, const std::set<Stem>& tail) {
  const auto shared = std::ranges::count_if(head, [&](Stem stem) { return tail.contains(stem); });
  if (shared == 0) return Repeats::apart;
  if (shared == std::ssize(head)) return shared == std::ssize(tail) ? Repeats::equal : Repeats::within;
  return shared == std::ssize(tail) ? Repeats::around : Repeats::overlapping;
}

std::vector<Mentioned> mentioned(const std::vector<Example::Span>& spans, std::span<const Stem> stems) {
  std::vector<Mentioned> all(spans.size());
  for (std::size_t later = 0; later < spans.size(); ++later) {
    const std::vector<int>& words = spans[later].positions;
    for (const int word : words) all[later].stems.insert(stems[word]);
    all[later].stems.erase(no_stem);
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Repeats::Likeness likeness = likeness_of(all[earlier].stems, all[later].stems);
      if (likeness == Repeats::equal) all[later].repeated = true;
      const Example::Span& other = spans[earlier];
      if (likeness == Repeats::apart || other.type != spans[later].type) continue;
      if (other.positions.back() >= words.front()) continue;
      all[later].rival_before = other.positions.front();
      all[earlier].rival_after = std::min(all[earlier].rival_after, words.back());
    }
  }
  return all;
}

}  // namespace

Repeats::Repeats(const std::vector<const Example*>& examples, std::span<const Stem> stems) {
  for (const Example* example : examples) {
    const std::vector<Example::Span>& spans = example->spans;
    const std::vector<Mentioned> all = mentioned(spans, stems);
    const auto rivalled = [&](std::size_t end, std::size_t other) {
      return all[end].rival_before > spans[other].positions.back() ||
             all[end].rival_after < spans[other].positions.front();
    };
    for (std::size_t h = 0; h < spans.size(); ++h) {
      for (std::size_t t = 0; t < spans.size(); ++t) {
        if (h == t) continue;
        likeness.push_back(likeness_of(all[h].stems, all[t].stems));
        standing.push_back((all[h].repeated ? head_repeated : 0) | (rivalled(h, t) ? head_rivalled : 0) |
                           (all[t].repeated ? tail_repeated : 0) | (rivalled(t, h) ? tail_rivalled : 0));
      }
    }
  }
}

}  // namespace kdlab
