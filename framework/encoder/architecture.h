#pragma once

#include <filesystem>
#include <vector>

#include "framework/config/encoder_family.h"

namespace kdlab {

/// The attention of one layer of an encoder with rotary positions.
struct RotaryLayer {
  double base = 0;  // of the rotations' wavelengths: theta
  int window = 0;   // how many tokens to each side a token sees; 0 for all
};

/// An encoder's config.json: its family, and its sizes.
struct Architecture : EncoderFamily {
  int vocabulary = 0;
  int embedding_width = 0;
  int width = 0;
  int layers = 0;
  int heads = 0;
  int inner_width = 0;
  int positions = 0;
  int first_position = 0;
  int token_types = 0;
  double epsilon = 0;
  int buckets = 0;            // with relative positions: the embeddings of distances in each direction
  int farthest_distance = 0;  // with relative positions: the distance at which the buckets end
  std::vector<RotaryLayer> rotary_layers;

  /// The longest sequence, with its CLS and SEP tokens.
  int longest() const { return positions - first_position; }
};

/// Reads `folder`/config.json. Another architecture, or an option that kdlab lacks, is refused by name.
Architecture read_architecture(const std::filesystem::path& folder);

}  // namespace kdlab
