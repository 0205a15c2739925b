#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kdlab {

/// Equal for words that start alike, as the inflected forms of a name do.
using Stem = std::size_t;
inline constexpr Stem no_stem = 0;  // that of punctuation

/// One input of the network, of any length.
struct Example {
  /// Words that a head pools into one state, such as an entity's.
  struct Span {
    std::vector<int> positions;  // ascending indices into the example's output positions
    int type = 0;
  };

  /// The largest unit of text that ends between two words.
  enum class Boundary : std::uint8_t { word, token, sentence };

  std::vector<int> pieces;  // without the CLS and SEP tokens
  std::vector<int>
      positions;  // the output positions, whose final states the head gets: ascending indices into `pieces`
  std::vector<int> labels;  // in training, one per output of the head
  std::vector<Span> spans;
  std::vector<Boundary> boundaries;  // for a head that finds spans: the one after each output position
  std::vector<Stem> stems;           // for such a head too: that of each output position
  int sentences = 1;
  bool optional = false;  // each epoch draws only a share of such examples

  int rows() const { return static_cast<int>(pieces.size()) + 2; }
};

using Examples = std::vector<Example>;

/// The rows that the examples take in the encoder.
std::int64_t count_rows(const Examples& examples);

/// Divides the examples, in order, into `count` batches with about as many rows each. A long example can
/// leave a batch empty.
std::vector<std::vector<const Example*>> even_batches(const Examples& examples, int count);

/// A part of an example that fits the encoder.
struct Window {
  std::span<const int> pieces;
  std::vector<int> positions;  // indices into its own pieces
};

/// Covers the example with windows of at most `size` pieces that overlap by half. Each output position, in
/// order, goes to the window in whose middle it lies; a window without any is left out.
std::vector<Window> windows_of(const Example& example, int size);

}  // namespace kdlab
