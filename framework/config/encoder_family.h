#pragma once

// The families of encoders that kdlab runs.

#include <map>
#include <string>
#include <vector>

namespace kdlab {

/// How an encoder knows the order of its tokens.
enum class PositionKind {
  absolute,       // an embedding per position is added to the word's
  after_padding,  // the same, but counted from the padding token's id + 1, as in RoBERTa
  relative,       // attention scores the distance from query to key: DeBERTa's disentangled attention
  rotary,         // attention turns queries and keys by their positions; some layers see only a window
};

/// What Transformers calls an encoder's modules, whose tensors are NAME.weight and NAME.bias. A family has no
/// name for a module that it lacks.
struct TensorNames {
  std::string words;
  std::string positions;  // the embeddings of positions, or of distances if they are relative
  std::string positions_norm;
  std::string token_types;
  std::string embedding_norm;
  std::string embedding_projection;  // there only if the embeddings' width is not the layers'

  std::string layer;  // this, the layer's number and a dot come before each name of this group
  std::string qkv;    // one matmul gives queries, keys and values; checkpoints know it by this name
  std::string query, key, value;  // its thirds, if Transformers stores them apart
  std::string attention_output;
  std::string attention_norm;
  std::string up, down;  // the two matmuls of the feed-forward network
  std::string feed_forward_norm;

  std::string final_norm;
  std::string transform, transform_norm;  // a dense layer with GELU, and a norm, in front of the classifier
};

struct EncoderFamily {
  std::string model_type;    // in config.json
  std::string tagger_class;  // the Transformers class for token classification
  std::string prefix;        // of tensor names in a model with a head
  PositionKind position_kind = PositionKind::absolute;
  bool pre_norm = false;  // a block's input is normalised, rather than the sum of its input and output
  bool gated = false;     // the feed-forward network is a GeGLU
  bool biases = true;
  double state_scale = 1;  // about how many times BERT's size the states have between the top layers
  TensorNames names;
  std::map<std::string, std::string> spellings;  // its keys in config.json, where they are not BERT's
  // Keys of config.json, each with a value written in JSON:
  std::map<std::string, std::string> defaults;  // what Transformers takes for keys that are left out
  std::map<std::string, std::string> required;  // the options of which kdlab runs only this value

  /// A tensor's name in a model with a head. The transform counts as part of the head, so it has no prefix.
  std::string stored_name(const std::string& name) const;
};

const std::vector<EncoderFamily>& encoder_families();

}  // namespace kdlab
