#include "framework/models/heads/pair_index.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace kdlab {
namespace {

int bucket(int distance) {
  constexpr int farthest = distance_buckets / 2;
  const unsigned size = std::abs(distance);
  const int step = std::min<int>(size < 5 ? size : 2 + std::bit_width(size - 1), farthest);
  return farthest + (distance < 0 ? -step : step);
}

}  // namespace

int word_distance(const Example::Span& from, const Example::Span& to) {
  return bucket(std::max(to.positions.front() - from.positions.back(), 0) -
                std::max(from.positions.front() - to.positions.back(), 0));
}

PairIndex::PairIndex(const std::vector<const Example*>& examples) {
  for (int first_state = 0; const Example* example : examples) {
    add(*example, first_state);
    first_state += std::ssize(example->positions);
  }
}

void PairIndex::add(const Example& example, int first_state) {
  const std::vector<Example::Span>& spans = example.spans;
  const int count = std::ssize(spans);
  const int first_span = std::ssize(span_type);
  const int first_pair = std::ssize(head);
  std::vector<int> rank;  // in reading order
  for (const Example::Span& span : spans) {
    for (const int position : span.positions) {
      member_state.push_back(first_state + position);
      member_span.push_back(std::ssize(span_type));
    }
    span_size.push_back(std::ssize(span.positions));
    span_type.push_back(span.type);
    rank.push_back(
        std::ranges::count_if(spans, [&](const auto& other) { return other.positions < span.positions; }));
  }
  for (int h = 0; h < count; ++h) {
    for (int t = 0; t < count; ++t) {
      if (h == t) continue;
      head.push_back(first_span + h);
      tail.push_back(first_span + t);
      reverse.push_back(first_pair + t * (count - 1) + h - (h > t ? 1 : 0));
      word_gap.push_back(word_distance(spans[h], spans[t]));
      span_gap.push_back(bucket(rank[t] - rank[h]));
      const std::vector<int>&a = spans[h].positions, &b = spans[t].positions;
      first_between.push_back(first_state + std::min(a.back(), b.back()) + 1);
      last_between.push_back(first_state + std::max(a.front(), b.front()) - 1);
    }
  }
}

}  // namespace kdlab
