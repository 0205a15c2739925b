#include "framework/models/heads/pair_groups.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace kdlab {

PairGroups::PairGroups(const std::vector<const Example*>& examples,
                       const std::vector<std::vector<Example::Span>>& spans, bool across_sentences) {
  for (int e = 0, word = 0; e < std::ssize(examples); ++e) {
    const std::vector<Example::Span>& own = spans[e];
    std::ranges::copy(examples[e]->stems, std::back_inserter(stems_));
    int first = 0, end = 0;
    for (const Example::Boundary boundary : examples[e]->boundaries) {
      while (end < std::ssize(own) && own[end].positions.front() == word) ++end;
      ++word;
      if (across_sentences || boundary != Example::Boundary::sentence) continue;
      add_groups(e, own, first, end);
      first = end;
    }
    add_groups(e, own, first, end);
  }
}

void PairGroups::add_groups(int example, const std::vector<Example::Span>& spans, int first, int end) {
  // The pairs among the spans before `done` belong to an earlier group.
  for (int done = first + 1; done < end; first += largest / 2) {
    const int stop = std::min(first + largest, end);
    groups_.push_back({.spans = {spans.begin() + first, spans.begin() + stop}});
    for (int head = first; head < stop; ++head) {
      for (int tail = first; tail < stop; ++tail) {
        if (head == tail) continue;
        if (std::max(head, tail) >= done) {
          pairs_.push_back({example, head, tail});
          outputs_.push_back(rows_);
        }
        ++rows_;
      }
    }
    done = stop;
  }
}

Tensor PairGroups::logits(const PairClassifier& classifier, const Encoded& batch) const {
  // A pair takes tens of kilobytes on its way to its logits, so only so many go at once.
  constexpr std::size_t most_pairs = largest * largest;
  std::vector<Tensor> parts;
  for (auto next = groups_.begin(); next != groups_.end();) {
    std::vector<const Example*> groups;
    for (std::size_t pairs = 0; next != groups_.end(); groups.push_back(&*next++)) {
      pairs += next->spans.size() * next->spans.size();
      if (pairs > most_pairs) break;
    }
    // A group has no CLS token. The embedding of that token's position stands alone in its place.
    const Tensor no_cls = at::zeros({std::ssize(groups), batch.states.size(1)}, batch.states.options());
    parts.push_back(classifier.logits(
        {groups, batch.states, no_cls, batch.encoder, batch.compute, batch.dropout}, stems_));
  }
  return batch.pick(at::cat(parts), outputs_);
}

}  // namespace kdlab
