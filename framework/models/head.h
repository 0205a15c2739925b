#pragma once

#include "framework/encoder/encoder.h"
#include "framework/models/example.h"

namespace kdlab {

/// A batch of examples after the encoder.
struct Encoded {
  const std::vector<const Example*>& examples;
  Tensor states;  // [reads of all examples, width], in fp32
  Tensor
      openings;  // [examples, width]: the states of their opening pieces, for a head with layers of its own
  const Encoder& encoder;
  const Compute& compute;
  double dropout = 0;

  Tensor pick(const Tensor& rows, const std::vector<int>& which) const {
    return rows.index_select(0, compute.indices(which));
  }
};

/// What turns the encoder's states into scores for labels. Its parameters are drawn on the host, from
/// libtorch's default generator.
class Head {
 public:
  virtual ~Head() = default;
  virtual std::vector<Parameter*> parameters() = 0;
  /// How many of the encoder's top layers it runs itself. It is given the states below them.
  virtual int own_layers() const { return 0; }
  /// [outputs of all examples, labels], in fp32
  virtual Tensor logits(const Encoded& batch) const = 0;
};

/// The paper's: one linear layer, with an output per read.
std::unique_ptr<Head> make_linear_head(int width, int labels);

/// An output per ordered pair of different spans of an example, by head and then by tail.
std::unique_ptr<Head> make_pair_head(int width, int labels, int span_types, int own_layers);

}  // namespace kdlab
