#include "framework/models/heads/head_passes.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace kdlab {
namespace {

constexpr int head_position = distance_buckets;
constexpr int cls_position = distance_buckets + 1;

}  // namespace

HeadPasses::HeadPasses(int width, int span_types, int layers, int most_spans)
    : layers_(layers),
      most_spans_(most_spans),
      types_{"passes.types", at::randn({span_types, width}) * 0.1},
      positions_{"passes.places", at::randn({distance_buckets + 2, width}) * 0.07} {
  positions_.value[head_position] *= 4;  // so that the head stands out from the first step on
}

HeadPasses::States HeadPasses::run(const Encoded& batch, const PairIndex& index, const Tensor& spans) const {
  Packing passes;
  std::vector<int> sources, positions;  // per row of the passes
  std::vector<int> heads, tails;        // rows of the passes
  std::vector<int> tail_rows;
  std::vector<int> far_pairs;  // whose tail is not in the pass of their head
  int first_span = 0;
  for (int cls = spans.size(0); const Example* example : batch.examples) {
    const std::vector<Example::Span>& own = example->spans;
    const int count = std::ssize(own), size = std::min(count, most_spans_);
    for (int head = 0; head < count; ++head) {
      const int first = std::clamp(head - size / 2, 0, count - size);
      sources.push_back(cls);
      positions.push_back(cls_position);
      for (int span = 0; span < count; ++span) {
        const bool near = span >= first && span < first + size;
        if (!near) far_pairs.push_back(std::ssize(tail_rows));
        if (span != head) tail_rows.push_back(std::ssize(tails));
        if (!near) continue;
        (span == head ? heads : tails).push_back(std::ssize(sources));
        sources.push_back(first_span + span);
        positions.push_back(span == head ? head_position : word_distance(own[head], own[span]));
      }
      passes.starts.push_back(std::ssize(sources));
    }
    first_span += count;
    ++cls;
  }
  for (const int pair : far_pairs) tail_rows[pair] = std::ssize(tails) + index.tail[pair];
  if (!far_pairs.empty()) tails.insert(tails.end(), heads.begin(), heads.end());

  const Tensor rows = at::cat({spans + batch.pick(types_.working, index.span_type), batch.cls_states});
  const Tensor states = batch.encoder.finish(
      batch.pick(rows, sources) + batch.pick(positions_.working, positions), passes, layers_);
  return {batch.pick(states, heads).to(at::kFloat), batch.pick(states, tails).to(at::kFloat), tail_rows};
}

}  // namespace kdlab
