#pragma once

#include "framework/encoder/compute.h"
#include "framework/labellers/example.h"

namespace kdlab {

/// What turns the encoder's final states into scores for labels. Its parameters are drawn on the host, from
/// libtorch's default generator.
class Head {
 public:
  virtual ~Head() = default;
  virtual std::vector<Parameter*> parameters() = 0;
  /// states [reads of all examples, width] -> [outputs of all examples, labels], both in fp32
  virtual Tensor logits(const Tensor& states, const std::vector<const Example*>& examples,
                        const Compute& compute, double dropout) const = 0;
};

/// The paper's: one linear layer, with an output per read.
std::unique_ptr<Head> make_linear_head(int width, int labels);

/// An output per ordered pair of different spans of an example, by head and then by tail.
std::unique_ptr<Head> make_pair_head(int width, int labels, int span_types);

}  // namespace kdlab
