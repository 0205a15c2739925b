#pragma once

#include <filesystem>
#include <string>

#include "framework/encoder/safetensors.h"

namespace kdlab {

/// An encoder's config.json. XLM-R and BERT differ only in where positions start and in their tensors'
/// prefix.
struct Architecture {
  std::string prefix;        // of tensor names in a model with a head: "roberta." or "bert."
  std::string tagger_class;  // the Transformers class for token classification
  int vocabulary = 0;
  int width = 0;
  int layers = 0;
  int heads = 0;
  int inner_width = 0;
  int positions = 0;
  int first_position = 0;
  int token_types = 0;
  double epsilon = 0;

  /// The longest sequence, with its CLS and SEP tokens.
  int longest() const { return positions - first_position; }
};

/// Reads `folder`/config.json. Any other architecture is refused by name.
Architecture read_architecture(const std::filesystem::path& folder);

/// The tensors of `folder`/model.safetensors in fp32, without their prefix. A missing or misshapen encoder
/// tensor is an error.
TensorMap read_weights(const std::filesystem::path& folder, const Architecture& architecture);

/// An encoder's tensors as Transformers initialises them, from libtorch's default generator.
TensorMap random_weights(const Architecture& architecture);

}  // namespace kdlab
