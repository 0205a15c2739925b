#pragma once

#include "framework/models/encoded.h"

namespace kdlab {

/// A linear layer that scores the labels at each output position.
class TagLayer {
 public:
  TagLayer(int width, int labels);

  std::vector<Parameter*> parameters() { return {&weight_, &bias_}; }
  /// [output positions, labels]
  Tensor logits(const Encoded& batch) const;

 private:
  Parameter weight_;  // [labels, width]
  Parameter bias_;
};

}  // namespace kdlab
