#include "framework/models/heads/span_classifier.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "framework/models/heads/range_max.h"

namespace kdlab {

SpanClassifier::SpanClassifier(int width, int labels, int widest)
    : hidden_(std::min(width, 256)),
      words_("spans.words", width, 5 * hidden_),
      widths_{"spans.widths", at::randn({widest, hidden_}) * 0.2},
      weight_{"spans.weight", at::randn({labels, hidden_}) * 0.02},
      bias_{"spans.bias", at::zeros({labels})} {
  bias_.value[0] = 6;  // nearly all candidates are no entity
}

std::vector<Parameter*> SpanClassifier::parameters() {
  return {&words_.weight, &words_.bias, &widths_, &weight_, &bias_};
}

Tensor SpanClassifier::logits(const Encoded& batch, const SpanIndex& index) const {
  const auto words = words_(batch, batch.states).chunk(5, 1);
  const auto first = [&](int part) { return batch.pick(words[part], index.first); };
  const auto last = [&](int part) { return batch.pick(words[part], index.last); };
  const Tensor spans = at::addcmul(first(0) + last(1), first(2), last(3)) +
                       range_max(batch, words[4], index.first, index.last) +
                       batch.pick(widths_.working, index.extra_words);
  return at::linear(batch.compute.kernels->gelu(spans), weight_.working, bias_.working);
}

Tensor SpanClassifier::loss(const Encoded& batch, const SpanIndex& index, double smoothing) const {
  Tensor targets = at::zeros({std::ssize(index.first), weight_.value.size(0)},
                             at::TensorOptions().pinned_memory(batch.compute.device.is_cuda()));
  auto target = targets.accessor<float, 2>();
  for (std::size_t e = 0; e < batch.examples.size(); ++e) {
    for (const Example::Span& span : batch.examples[e]->spans) {
      const int first = index.word_starts[e] + span.positions.front();
      const int last = index.word_starts[e] + span.positions.back();
      const std::optional<int> own = index.find(first, last);
      if (!own) continue;
      target[*own][span.type + 1] += 1;
      for (const auto near : {index.find(first - 1, last), index.find(first + 1, last),
                              index.find(first, last - 1), index.find(first, last + 1)}) {
        if (!near) continue;
        target[*near][span.type + 1] += static_cast<float>(smoothing / 4);
        target[*own][span.type + 1] -= static_cast<float>(smoothing / 4);
      }
    }
  }
  targets.select(1, 0).copy_((1 - targets.sum(1)).clamp_min(0));
  return -(logits(batch, index).log_softmax(1) *
           targets.to(batch.compute.device, at::kFloat, /*non_blocking=*/true))
              .sum();
}

}  // namespace kdlab
