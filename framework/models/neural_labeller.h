#pragma once

#include "framework/download/sources.h"
#include "framework/encoder/encoder.h"
#include "framework/models/head.h"
#include "framework/models/labeller.h"
#include "framework/models/task.h"
#include "framework/tokenize/tokenizer.h"

namespace kdlab {

struct Lessons {
  Examples examples;
  int left_out = 0;  // annotations that the examples cannot express
};

/// The generic labeller: an encoder, a head and a softmax, with a Task that says what is labelled.
class NeuralLabeller : public Labeller {
 public:
  /// A trained one, from its model folder.
  NeuralLabeller(const ModelCard& card, const std::filesystem::path& folder, const Compute& compute);
  /// An untrained one on a pretrained or random encoder. What is new is drawn from libtorch's default
  /// generator.
  NeuralLabeller(const ModelCard& card, const EncoderFiles& start, const Compute& compute);

  Lessons lessons(const Sentences& training) const;

  /// Decides, once, which parameters these examples will train, and returns them.
  std::vector<Parameter*> open(const Examples& examples, const TrainingConfig& config);

  /// Mean cross-entropy; 0 for a batch without labels. Needs prepare_training().
  Tensor loss(const std::vector<const Example*>& batch) const;

  /// Needs prepare_prediction().
  void annotate(Sentences& sentences, const Decoding& decoding) override;

  /// [outputs of all examples, labels], on the host. Needs prepare_prediction().
  Tensor probabilities(const Examples& examples) const;

  /// CoNLL-2005 counts of what annotate() makes of these sentences.
  MatchCounts evaluate(const Sentences& gold, const Decoding& decoding);

  void prepare_training(double dropout);
  void prepare_prediction(Precision precision);

  /// Writes a self-contained model folder. With a linear head, Transformers loads it for token
  /// classification.
  void save(const std::filesystem::path& folder);

 private:
  NeuralLabeller(ModelCard card, const EncoderFiles& source, bool trained, const Compute& compute);
  void mask(std::vector<int>& ids, double share) const;
  Encoded encode(const std::vector<const Example*>& examples, double masking) const;
  Tensor remembered_probabilities(const Examples& examples, const std::filesystem::path& memo) const;

  ModelCard card_;
  std::filesystem::path source_;  // the folder with config.json and the tokenizer
  Compute compute_;
  std::unique_ptr<Tokenizer> tokenizer_;
  std::unique_ptr<Task> task_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Head> head_;
  TrainingConfig training_;  // as given to open()
  double dropout_ = 0;
  Precision prediction_ = Precision::fp32;
};

}  // namespace kdlab
