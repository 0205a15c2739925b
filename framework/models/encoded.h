#pragma once

// What a head's layers work on. They know nothing of documents, so that tools/gpu-check can build them alone.

#include "framework/encoder/encoder.h"
#include "framework/models/example.h"

namespace kdlab {

/// A batch of examples after the encoder.
struct Encoded {
  const std::vector<const Example*>& examples;
  Tensor states;      // [output positions of all examples, width], in fp32
  Tensor cls_states;  // [examples, width], for a head that runs top layers itself
  const Encoder& encoder;
  const Compute& compute;
  double dropout = 0;

  Tensor pick(const Tensor& rows, const std::vector<int>& which) const { return compute.pick(rows, which); }
};

/// The mean cross-entropy of logits [outputs of all examples, labels] against the examples' labels.
Tensor cross_entropy(const Tensor& logits, const Encoded& batch, double label_smoothing);

}  // namespace kdlab
