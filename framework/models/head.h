#pragma once

#include "framework/models/encoded.h"
#include "framework/models/model.h"
#include "framework/models/model_card.h"

namespace kdlab {

/// What a head must know of the encoder beneath it.
struct EncoderShape {
  int width = 0;
  int room = 0;  // the most pieces that it takes between its CLS and SEP tokens
  int layers = 0;
};

/// A sentence's words, and each word's pieces.
struct Tokens {
  std::vector<Word> words;
  std::vector<std::vector<int>> pieces;
};

/// A piece that is added to the vocabulary. Its embedding starts as that of a known word.
struct Marker {
  std::string name;
  std::string starts_as;
};

class Network;

/// All that is particular to one way of labelling: how text becomes examples, the layers on top of the
/// encoder, the loss, and how the outputs become annotations. Its parameters are drawn on the host, from
/// libtorch's default generator.
class Head {
 public:
  virtual ~Head() = default;

  /// What each output chooses from. The first means "nothing".
  virtual const std::vector<std::string>& labels() const = 0;
  virtual std::vector<Marker> markers() const { return {}; }
  /// Whether the encoder sees where the text has no space between two words, as it did in pretraining.
  /// Otherwise each word follows a space, as with Transformers' `is_split_into_words`.
  virtual bool keeps_spacing() const { return false; }

  /// Adds the annotations that the examples cannot express to `left_out`.
  virtual Examples training_examples(const Document& gold, const Tokens& tokens, int& left_out) const = 0;
  /// The share of the optional ones that each epoch draws.
  virtual double optional_share() const { return 1; }
  /// As Model::annotate(), with the network that this is the head of. Needs Network::prepare_prediction().
  virtual void annotate(const Network& network, Documents& documents, const Decoding& decoding) const = 0;

  virtual std::vector<Parameter*> parameters() = 0;
  /// How many of the encoder's top layers it runs itself. It is given the states below them.
  virtual int top_layers() const { return 0; }
  /// [outputs of all examples, labels], in fp32
  virtual Tensor logits(const Encoded& batch) const = 0;
  /// By default the mean cross-entropy of the logits against the examples' labels.
  virtual Tensor loss(const Encoded& batch, const TrainingConfig& config) const;
};

/// The sentence as it is, with an output position on each word's first piece.
Example every_word(const Tokens& tokens);

/// Throws if the label is not among them.
int index_of(const std::vector<std::string>& labels, const std::string& label);

}  // namespace kdlab
