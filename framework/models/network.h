#pragma once

#include <functional>

#include "framework/download/sources.h"
#include "framework/models/head.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {

/// An encoder with its tokenizer, and the head that the card names: from examples to a loss or probabilities.
class Network {
 public:
  /// A trained one, from its model folder.
  Network(const ModelCard& card, const std::filesystem::path& folder, const Compute& compute);
  /// An untrained one on a pretrained or random encoder. What is new is drawn from libtorch's default
  /// generator.
  Network(const ModelCard& card, const EncoderFiles& start, const Compute& compute);

  const Head& head() const { return *head_; }
  Tokens tokenize(const Document& sentence) const;

  /// Decides, once, which parameters these examples will train, and returns them.
  std::vector<Parameter*> open(const Examples& examples, const TrainingConfig& config);

  void prepare_training(double dropout);
  /// The head's loss; 0 for a batch without output positions. Needs prepare_training().
  Tensor loss(const std::vector<const Example*>& batch) const;

  void prepare_prediction(Precision precision, Matrices matrices = Matrices::keep);
  Precision prediction_precision() const { return prediction_; }
  // These three need prepare_prediction().
  /// Encodes the examples in batches of neighbours, and shows each to `visit`, on several threads at once.
  void infer(const Examples& examples, const std::function<void(const Encoded&)>& visit) const;
  /// [outputs of all examples, labels], on the host
  Tensor probabilities(const Examples& examples) const;
  /// As Model::annotate().
  void annotate(Documents& documents, const Decoding& decoding) const {
    head_->annotate(*this, documents, decoding);
  }

  /// Writes a self-contained model folder. `fitted` joins the settings on its card.
  void save(const std::filesystem::path& folder, const HeadSettings& fitted = {});

 private:
  Network(ModelCard card, const EncoderFiles& source, bool trained, const Compute& compute);
  /// Those of the head's markers that the source's vocabulary lacks: all or none.
  std::vector<Marker> new_markers() const;
  void mask(std::vector<int>& ids, double share) const;
  Encoded encode(const std::vector<const Example*>& examples, double masking) const;

  ModelCard card_;
  std::filesystem::path source_;  // the folder with config.json and the tokenizer
  Compute compute_;
  std::unique_ptr<Tokenizer> tokenizer_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Head> head_;
  TrainingConfig training_;  // as given to open()
  double dropout_ = 0;
  Precision prediction_ = Precision::fp32;
};

}  // namespace kdlab
