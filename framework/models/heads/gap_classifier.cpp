#include "framework/models/heads/gap_classifier.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace kdlab {
namespace {

constexpr int gap_hidden = 64;

/// Calls visit(span, word) for each word that lies strictly between a span's first and last.
void each_inner_word(auto& spans, const auto& visit) {
  for (auto& span : spans) {
    for (int word = span.positions.front() + 1; word < span.positions.back(); ++word) visit(span, word);
  }
}

}  // namespace

GapClassifier::GapClassifier(int width)
    : words_("gaps.words", width, 3 * gap_hidden),
      weight_{"gaps.weight", at::randn({1, gap_hidden}) * 0.02},
      bias_{"gaps.bias", at::full({1}, -2.0)} {}

Tensor GapClassifier::logits(const Encoded& batch, const std::vector<Example::Span>& spans) const {
  std::vector<int> first, last, inner;
  each_inner_word(spans, [&](const Example::Span& span, int word) {
    first.push_back(span.positions.front());
    last.push_back(span.positions.back());
    inner.push_back(word);
  });
  const auto words = words_(batch, batch.states).chunk(3, 1);
  const Tensor hidden =
      batch.pick(words[0], first) + batch.pick(words[1], last) + batch.pick(words[2], inner);
  return at::linear(at::gelu(hidden), weight_.working, bias_.working).squeeze(1);
}

Tensor GapClassifier::loss(const Encoded& batch, const std::vector<Example::Span>& spans) const {
  std::vector<int> skipped;
  each_inner_word(spans, [&](const Example::Span& span, int word) {
    skipped.push_back(std::ranges::binary_search(span.positions, word) ? 0 : 1);
  });
  return at::binary_cross_entropy_with_logits(
      logits(batch, spans), batch.compute.indices(skipped).to(at::kFloat), {}, {}, at::Reduction::Sum);
}

void GapClassifier::cut_gaps(const Encoded& batch, std::vector<Example::Span>& spans) const {
  const Tensor scores = logits(batch, spans).cpu();
  const float* score = scores.const_data_ptr<float>();
  each_inner_word(spans, [&](Example::Span& span, int word) {
    if (*score++ > 0) std::erase(span.positions, word);
  });
}

}  // namespace kdlab
