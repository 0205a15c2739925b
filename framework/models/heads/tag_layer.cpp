#include "framework/models/heads/tag_layer.h"

#include <ATen/ATen.h>

namespace kdlab {

TagLayer::TagLayer(int width, int labels)
    : weight_{"classifier.weight", at::randn({labels, width}) * 0.02},
      bias_{"classifier.bias", at::zeros({labels})} {}

Tensor TagLayer::logits(const Encoded& batch) const {
  return at::linear(at::dropout(batch.states, batch.dropout, true), weight_.working, bias_.working);
}

}  // namespace kdlab
