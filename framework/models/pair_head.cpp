#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "framework/models/head_passes.h"

namespace kdlab {
namespace {

/// What a span adds to a pair's hidden layer as one of its ends: a summand, and a factor.
struct PairEnd {
  PairEnd(const std::string& name, int width, int hidden, int span_types)
      : weight{name + ".weight", at::randn({2 * hidden, width}) / std::sqrt(width)},
        bias{name + ".bias", at::zeros({2 * hidden})},
        types{name + ".types", at::randn({span_types, 2 * hidden}) * 0.2} {}

  Tensor project(const Encoded& batch, const Tensor& states) const {
    return batch.compute.kernels->linear(at::dropout(states, batch.dropout, true), weight.working,
                                         bias.working);
  }

  Parameter weight, bias, types;
};

/// A span is the mean of its words' states, and its type. A pair's hidden layer sees its two spans, their
/// product and their distance. Each pair scores the labels both ways, and a direction sums its two opinions.
class PairHead : public Head {
 public:
  PairHead(int width, int hidden, int labels, int span_types, int own_layers)
      : head_("pairs.head", width, hidden, span_types),
        tail_("pairs.tail", width, hidden, span_types),
        word_gaps_{"pairs.word_gaps", at::randn({distance_buckets, hidden}) * 0.2},
        span_gaps_{"pairs.span_gaps", at::randn({distance_buckets, hidden}) * 0.2},
        weight_{"pairs.weight", at::randn({2 * labels, hidden}) * 0.02},
        bias_{"pairs.bias", at::zeros({2 * labels})} {
    bias_.value[0] = 4;  // most pairs are unrelated
    if (own_layers > 0) passes_.emplace(width, span_types, own_layers);
  }

  std::vector<Parameter*> parameters() override {
    std::vector<Parameter*> all = passes_ ? passes_->parameters() : std::vector<Parameter*>();
    for (PairEnd* end : {&head_, &tail_}) all.insert(all.end(), {&end->weight, &end->bias, &end->types});
    all.insert(all.end(), {&word_gaps_, &span_gaps_, &weight_, &bias_});
    return all;
  }

  int own_layers() const override { return passes_ ? passes_->layers() : 0; }

  Tensor logits(const Encoded& batch) const override {
    const PairIndex index(batch.examples);
    const Tensor spans =
        at::zeros({std::ssize(index.span_size), batch.states.size(1)}, batch.states.options())
            .index_add(0, batch.compute.indices(index.member_span),
                       batch.pick(batch.states, index.member_state)) /
        batch.compute.indices(index.span_size).unsqueeze(1);
    const auto [heads, tails] =
        passes_ ? passes_->run(batch, index, spans) : HeadPasses::States{spans, spans};
    const Tensor as_heads = batch.pick(head_.project(batch, heads), index.head);
    const Tensor as_tails =
        passes_ ? tail_.project(batch, tails) : batch.pick(tail_.project(batch, tails), index.tail);
    const auto types = [&](const PairEnd& end, const std::vector<int>& which) {
      return batch.pick(batch.pick(end.types.working, index.span_type), which);
    };
    const auto head = (as_heads + types(head_, index.head)).chunk(2, 1);
    const auto tail = (as_tails + types(tail_, index.tail)).chunk(2, 1);
    const Tensor pairs = head[0] + tail[0] + head[1] * tail[1] +
                         batch.pick(word_gaps_.working, index.word_gap) +
                         batch.pick(span_gaps_.working, index.span_gap);
    const auto ways =
        at::linear(batch.compute.kernels->gelu(pairs), weight_.working, bias_.working).chunk(2, 1);
    return ways[0] + batch.pick(ways[1], index.reverse);
  }

 private:
  PairEnd head_;
  PairEnd tail_;
  Parameter word_gaps_;
  Parameter span_gaps_;
  Parameter weight_;
  Parameter bias_;
  std::optional<HeadPasses> passes_;
};

}  // namespace

std::unique_ptr<Head> make_pair_head(int width, int labels, int span_types, int own_layers) {
  return std::make_unique<PairHead>(width, std::min(width, 512), labels, span_types, own_layers);
}

}  // namespace kdlab
