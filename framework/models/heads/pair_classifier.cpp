#include "framework/models/heads/pair_classifier.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "framework/models/heads/range_max.h"
#include "framework/models/heads/repeats.h"

namespace kdlab {

PairClassifier::End::End(const std::string& name, int width, int hidden, int span_types)
    : project(name, width, 2 * hidden), types{name + ".types", at::randn({span_types, 2 * hidden}) * 0.2} {}

PairClassifier::RepeatTables::RepeatTables(int hidden)
    : likeness{"pairs.likeness", at::randn({Repeats::likeness_count, hidden}) * 0.2},
      standing{"pairs.standing", at::randn({Repeats::standing_count, hidden}) * 0.2} {}

PairClassifier::PairClassifier(int width, int labels, int span_types, const PairOptions& options)
    : hidden_(std::min(width, 512)),
      head_("pairs.head", width, hidden_, span_types),
      tail_("pairs.tail", width, hidden_, span_types),
      word_gaps_{"pairs.word_gaps", at::randn({distance_buckets, hidden_}) * 0.2},
      span_gaps_{"pairs.span_gaps", at::randn({distance_buckets, hidden_}) * 0.2},
      weight_{"pairs.weight", at::randn({2 * labels, hidden_}) * 0.02},
      bias_{"pairs.bias", at::zeros({2 * labels})} {
  bias_.value[0] = 4;  // most pairs are unrelated
  if (options.top_layers > 0) passes_.emplace(width, span_types, options.top_layers, options.spans_per_pass);
  if (options.reads_between) between_.emplace("pairs.between", width, hidden_);
  if (options.reads_repeats) repeats_.emplace(hidden_);
}

std::vector<Parameter*> PairClassifier::parameters() {
  std::vector<Parameter*> all = passes_ ? passes_->parameters() : std::vector<Parameter*>();
  for (End* end : {&head_, &tail_})
    all.insert(all.end(), {&end->project.weight, &end->project.bias, &end->types});
  if (between_) all.insert(all.end(), {&between_->weight, &between_->bias});
  if (repeats_) all.insert(all.end(), {&repeats_->likeness, &repeats_->standing});
  all.insert(all.end(), {&word_gaps_, &span_gaps_, &weight_, &bias_});
  return all;
}

Tensor PairClassifier::logits(const Encoded& batch, std::span<const Stem> stems) const {
  const PairIndex index(batch.examples);
  const Tensor spans = at::zeros({std::ssize(index.span_size), batch.states.size(1)}, batch.states.options())
                           .index_add(0, batch.compute.indices(index.member_span),
                                      batch.pick(batch.states, index.member_state)) /
                       batch.compute.indices(index.span_size).unsqueeze(1);
  const auto [heads, tails, tail_rows] =
      passes_ ? passes_->run(batch, index, spans) : HeadPasses::States{spans, spans, index.tail};
  const Tensor as_heads = batch.pick(head_.project(batch, heads), index.head);
  const Tensor as_tails = batch.pick(tail_.project(batch, tails), tail_rows);
  const auto types = [&](const End& end, const std::vector<int>& which) {
    return batch.pick(batch.pick(end.types.working, index.span_type), which);
  };
  const auto head = (as_heads + types(head_, index.head)).chunk(2, 1);
  const auto tail = (as_tails + types(tail_, index.tail)).chunk(2, 1);
  Tensor pairs = head[0] + tail[0] + head[1] * tail[1] + batch.pick(word_gaps_.working, index.word_gap) +
                 batch.pick(span_gaps_.working, index.span_gap);
  if (between_)
    pairs =
        pairs + range_max(batch, (*between_)(batch, batch.states), index.first_between, index.last_between);
  if (repeats_) {
    const Repeats repeats(batch.examples, stems);
    pairs = pairs + batch.pick(repeats_->likeness.working, repeats.likeness) +
            batch.pick(repeats_->standing.working, repeats.standing);
  }
  const auto ways =
      at::linear(batch.compute.kernels->gelu(pairs), weight_.working, bias_.working).chunk(2, 1);
  return ways[0] + batch.pick(ways[1], index.reverse);
}

}  // namespace kdlab
