#include "framework/models/encoded.h"

#include <ATen/ATen.h>

namespace kdlab {

Tensor cross_entropy(const Tensor& logits, const Encoded& batch, double label_smoothing) {
  std::vector<int> targets;
  for (const Example* example : batch.examples)
    targets.insert(targets.end(), example->labels.begin(), example->labels.end());
  constexpr int no_label = -1;
  return at::cross_entropy_loss(logits, batch.compute.indices(targets), {}, at::Reduction::Mean, no_label,
                                label_smoothing);
}

}  // namespace kdlab
