#include "framework/models/heads/head_passes.h"

#include <ATen/ATen.h>

namespace kdlab {
namespace {

constexpr int head_position = distance_buckets;
constexpr int cls_position = distance_buckets + 1;

}  // namespace

HeadPasses::HeadPasses(int width, int span_types, int layers)
    : layers_(layers),
      types_{"passes.types", at::randn({span_types, width}) * 0.1},
      positions_{"passes.places", at::randn({distance_buckets + 2, width}) * 0.07} {
  positions_.value[head_position] *= 4;  // so that the head stands out from the first step on
}

HeadPasses::States HeadPasses::run(const Encoded& batch, const PairIndex& index, const Tensor& spans) const {
  Packing passes;
  std::vector<int> sources, positions, heads, tails;
  int first_span = 0;
  for (int cls = spans.size(0); const Example* example : batch.examples) {
    for (const Example::Span& head : example->spans) {
      sources.push_back(cls);
      positions.push_back(cls_position);
      for (int source = first_span; const Example::Span& span : example->spans) {
        (&span == &head ? heads : tails).push_back(std::ssize(sources));
        sources.push_back(source++);
        positions.push_back(&span == &head ? head_position : word_distance(head, span));
      }
      passes.starts.push_back(std::ssize(sources));
    }
    first_span += std::ssize(example->spans);
    ++cls;
  }
  const Tensor rows = at::cat({spans + batch.pick(types_.working, index.span_type), batch.cls_states});
  const Tensor states = batch.encoder.finish(
      batch.pick(rows, sources) + batch.pick(positions_.working, positions), passes, layers_);
  return {batch.pick(states, heads).to(at::kFloat), batch.pick(states, tails).to(at::kFloat)};
}

}  // namespace kdlab
