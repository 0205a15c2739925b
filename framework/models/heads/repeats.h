#pragma once

#include "framework/models/example.h"

namespace kdlab {

/// How the spans of a batch repeat each other's words. A document names a thing many times, and a corpus may
/// relate only its first or its nearest mention. A pair's hidden layer is told these to tell mentions apart.
struct Repeats {
  /// How the stems of a pair's head compare with those of its tail.
  enum Likeness : std::uint8_t { apart, overlapping, within, around, equal };
  static constexpr int likeness_count = 5;

  /// What else mentions the ends of a pair, as bits. An end is repeated if an earlier span has just its
  /// stems. It has a rival if a span of its type that shares a stem lies between the two ends.
  enum Standing : std::uint8_t { head_repeated = 1, head_rivalled = 2, tail_repeated = 4, tail_rivalled = 8 };
  static constexpr int standing_count = 16;

  /// Each example's spans are in reading order, and their positions index `stems`.
  Repeats(const std::vector<const Example*>& examples, std::span<const Stem> stems);

  std::vector<int> likeness, standing;  // per ordered pair, by head and then by tail
};

}  // namespace kdlab
