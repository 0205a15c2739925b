#pragma once

#include <functional>
#include <span>

#include "framework/models/head.h"

namespace kdlab {

/// Hands out the probabilities of the labels, for one output of the head after another.
using Outputs = std::function<std::span<const float>()>;

/// A head that reads one sentence at a time, and needs nothing of the network but the probabilities of its
/// outputs. So these can be cached.
class SentenceHead : public Head {
 public:
  /// The examples whose outputs decode() takes.
  virtual Examples inference_examples(const Document& sentence, const Tokens& tokens) const = 0;
  virtual void decode(Document& sentence, const Tokens& tokens, const Outputs& next,
                      const Decoding& decoding) const = 0;

  void annotate(const Network& network, Documents& documents, const Decoding& decoding) const final;
};

}  // namespace kdlab
