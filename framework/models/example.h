#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kdlab {

/// One input of the network, of any length.
struct Example {
  /// An entity, for a head that scores pairs.
  struct Span {
    std::vector<int> reads;  // ascending indices into the example's reads
    int type = 0;
  };

  std::vector<int> pieces;  // without the opening and the closing one
  std::vector<int> reads;   // ascending indices into `pieces`: those whose final states the head reads
  std::vector<int> labels;  // in training, one per output of the head
  std::vector<Span> spans;
  bool optional = false;  // an unrelated pair, of which each epoch draws a share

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
  std::vector<int> reads;  // indices into its own pieces
};

/// Covers the example with windows of at most `size` pieces that overlap by half. Each read, in order, goes
/// to the window in whose middle it lies; a window without reads is left out.
std::vector<Window> windows_of(const Example& example, int size);

}  // namespace kdlab
