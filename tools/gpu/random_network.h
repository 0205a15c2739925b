#pragma once

// A stand-in for Network, which needs a tokenizer and model files: the same encoder and head layers, with
// random weights, on sentences of made-up pieces.

#include <optional>
#include <vector>

#include "framework/models/heads/gap_classifier.h"
#include "framework/models/heads/pair_classifier.h"
#include "framework/models/heads/span_classifier.h"
#include "framework/models/heads/tag_layer.h"

namespace kdlab {

struct EncoderSizes {
  int vocabulary = 0;
  int layers = 0;
  int width = 0;
  int heads = 0;
  int inner_width = 0;
  int window = 0;   // of the sliding layers, in a family that has them
  int buckets = 0;  // of distances, in a family with relative positions
};

Architecture architecture_of(const EncoderFamily& family, const EncoderSizes& sizes);

/// Tags: the layer of `iob` and `pair-markers`. Pairs: those of `pair-scorer` and the joint model, with one
/// per-head layer. Spans: the joint model's for entities and their gaps.
enum class HeadKind { tags, pairs, spans };

/// Two of every three pieces start a word, and the pieces decide the labels. For pairs it needs four pieces.
Example example_of(std::vector<int> pieces, HeadKind head);

/// The examples, `size` at a time.
std::vector<std::vector<const Example*>> batches_of(const Examples& examples, int size);

/// The GPU if there is one, and else the CPU: with the GPU's kernels either way.
Compute compute_under_test(Precision precision);

class RandomNetwork {
 public:
  /// The head is drawn from libtorch's default generator. The embeddings of the first `trained_pieces` ids
  /// are trained.
  RandomNetwork(const Architecture& architecture, const TensorMap& weights, HeadKind head, int trained_pieces,
                const Compute& compute);

  std::vector<Parameter*> parameters();
  void prepare_training(double dropout);
  void prepare_prediction();

  Encoded encode(const std::vector<const Example*>& examples) const;
  Tensor logits(const Encoded& batch) const;
  Tensor loss(const Encoded& batch, double smoothing) const;
  Tensor loss(const std::vector<const Example*>& examples) const { return loss(encode(examples), 0); }

 private:
  std::vector<Parameter*> head_parameters();

  Compute compute_;
  Encoder encoder_;
  std::optional<TagLayer> tags_;
  std::optional<PairClassifier> pairs_;
  std::optional<SpanClassifier> spans_;
  std::optional<GapClassifier> gaps_;
  double dropout_ = 0;
};

}  // namespace kdlab
