#include <ATen/ATen.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "framework/labellers/head.h"

namespace kdlab {
namespace {

constexpr int farthest = 8;  // the last distance bucket, either way
constexpr int buckets = 2 * farthest + 1;

/// Exact up to 4, then by powers of two.
int bucket(int distance) {
  const unsigned size = std::abs(distance);
  const int step = std::min<int>(size < 5 ? size : 2 + std::bit_width(size - 1), farthest);
  return farthest + (distance < 0 ? -step : step);
}

/// The spans and pairs of a batch, as indices into its states, its spans and its pairs.
struct PairIndex {
  std::vector<int> member_state, member_span, span_size, span_type;
  std::vector<int> head, tail, reverse, word_gap, span_gap;

  void add(const Example& example, int first_state) {
    const std::vector<Example::Span>& spans = example.spans;
    const int count = std::ssize(spans);
    const int first_span = std::ssize(span_type);
    const int first_pair = std::ssize(head);
    std::vector<int> rank;  // in reading order
    for (const Example::Span& span : spans) {
      for (const int read : span.reads) {
        member_state.push_back(first_state + read);
        member_span.push_back(std::ssize(span_type));
      }
      span_size.push_back(std::ssize(span.reads));
      span_type.push_back(span.type);
      rank.push_back(
          std::ranges::count_if(spans, [&](const auto& other) { return other.reads < span.reads; }));
    }
    for (int h = 0; h < count; ++h) {
      for (int t = 0; t < count; ++t) {
        if (h == t) continue;
        head.push_back(first_span + h);
        tail.push_back(first_span + t);
        reverse.push_back(first_pair + t * (count - 1) + h - (h > t ? 1 : 0));
        const int after = std::max(spans[t].reads.front() - spans[h].reads.back(), 0);
        const int before = std::max(spans[h].reads.front() - spans[t].reads.back(), 0);
        word_gap.push_back(bucket(after - before));
        span_gap.push_back(buckets + bucket(rank[t] - rank[h]));
      }
    }
  }
};

/// A span is the mean of its words' states, and its type. A pair's hidden layer sees its two spans, their
/// product and their distance. Each pair scores the labels both ways, and a direction sums its two opinions.
class PairHead : public Head {
 public:
  PairHead(int width, int labels, int span_types)
      : spans_{"pairs.spans", at::randn({4 * hidden(width), width}) / std::sqrt(width)},
        types_{"pairs.types", at::randn({span_types, 4 * hidden(width)}) * 0.2},
        distances_{"pairs.distances", at::randn({2 * buckets, hidden(width)}) * 0.2},
        weight_{"pairs.weight", at::randn({2 * labels, hidden(width)}) * 0.02},
        bias_{"pairs.bias", at::zeros({2 * labels})} {
    bias_.value[0] = 4;  // most pairs are unrelated
  }

  std::vector<Parameter*> parameters() override { return {&spans_, &types_, &distances_, &weight_, &bias_}; }

  Tensor logits(const Tensor& states, const std::vector<const Example*>& examples, const Compute& compute,
                double dropout) const override {
    PairIndex index;
    int first_state = 0;
    for (const Example* example : examples) {
      index.add(*example, first_state);
      first_state += std::ssize(example->reads);
    }
    const auto pick = [&](const Tensor& rows, const std::vector<int>& which) {
      return rows.index_select(0, compute.indices(which));
    };
    const Tensor means =
        at::zeros({std::ssize(index.span_size), states.size(1)}, states.options())
            .index_add(0, compute.indices(index.member_span), pick(states, index.member_state)) /
        compute.indices(index.span_size).unsqueeze(1);
    const Tensor spans =
        at::linear(at::dropout(means, dropout, true), spans_.working) + pick(types_.working, index.span_type);
    const auto roles = spans.chunk(4, 1);
    const Tensor pairs = pick(roles[0], index.head) + pick(roles[1], index.tail) +
                         pick(roles[2], index.head) * pick(roles[3], index.tail) +
                         pick(distances_.working, index.word_gap) + pick(distances_.working, index.span_gap);
    const auto ways = at::linear(compute.kernels->gelu(pairs), weight_.working, bias_.working).chunk(2, 1);
    return ways[0] + pick(ways[1], index.reverse);
  }

 private:
  static int hidden(int width) { return std::min(width, 512); }

  Parameter spans_;
  Parameter types_;
  Parameter distances_;
  Parameter weight_;
  Parameter bias_;
};

}  // namespace

std::unique_ptr<Head> make_pair_head(int width, int labels, int span_types) {
  return std::make_unique<PairHead>(width, labels, span_types);
}

}  // namespace kdlab
