#pragma once

#include "framework/models/encoded.h"
#include "framework/models/heads/pair_index.h"

namespace kdlab {

/// Runs the encoder's top layers once for each span as the head of relations. A pass has a row for the
/// sentence's CLS token and one per span, marked with its type and its distance from the head.
///
/// That is as many rows as pairs. To keep them in proportion to the spans, a pass can be limited to the
/// `most_spans` around its head in the example's order.
class HeadPasses {
 public:
  struct States {
    Tensor heads;                // [spans, width]: each in its own pass
    Tensor tails;                // [rows, width]
    std::vector<int> tail_rows;  // per pair: the tail in the pass of the head, or else in its own
  };

  HeadPasses(int width, int span_types, int layers, int most_spans);

  int layers() const { return layers_; }
  std::vector<Parameter*> parameters() { return {&types_, &positions_}; }

  /// spans [spans, width]: their states below those layers
  States run(const Encoded& batch, const PairIndex& index, const Tensor& spans) const;

 private:
  int layers_;
  int most_spans_;
  Parameter types_;
  Parameter positions_;  // the distance buckets, then the head itself and the CLS token
};

}  // namespace kdlab
