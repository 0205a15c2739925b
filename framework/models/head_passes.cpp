#include "framework/models/head_passes.h"

#include <ATen/ATen.h>

namespace kdlab {
namespace {

constexpr int head_place = distance_buckets;
constexpr int opening_place = distance_buckets + 1;

}  // namespace

HeadPasses::HeadPasses(int width, int span_types, int layers)
    : layers_(layers),
      types_{"passes.types", at::randn({span_types, width}) * 0.1},
      places_{"passes.places", at::randn({distance_buckets + 2, width}) * 0.07} {
  places_.value[head_place] *= 4;  // so that the head stands out from the first step on
}

HeadPasses::States HeadPasses::run(const Encoded& batch, const PairIndex& index, const Tensor& spans) const {
  Packing passes;
  std::vector<int> sources, places, heads, tails;
  int first_span = 0;
  for (int opening = spans.size(0); const Example* example : batch.examples) {
    for (const Example::Span& head : example->spans) {
      sources.push_back(opening);
      places.push_back(opening_place);
      for (int source = first_span; const Example::Span& span : example->spans) {
        (&span == &head ? heads : tails).push_back(std::ssize(sources));
        sources.push_back(source++);
        places.push_back(&span == &head ? head_place : word_distance(head, span));
      }
      passes.starts.push_back(std::ssize(sources));
    }
    first_span += std::ssize(example->spans);
    ++opening;
  }
  const Tensor rows = at::cat({spans + batch.pick(types_.working, index.span_type), batch.openings});
  const Tensor states =
      batch.encoder.finish(batch.pick(rows, sources) + batch.pick(places_.working, places), passes, layers_);
  return {batch.pick(states, heads).to(at::kFloat), batch.pick(states, tails).to(at::kFloat)};
}

}  // namespace kdlab
