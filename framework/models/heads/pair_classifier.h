#pragma once

#include <limits>
#include <optional>

#include "framework/models/heads/head_passes.h"
#include "framework/models/heads/projection.h"

namespace kdlab {

struct PairOptions {
  int top_layers = 0;  // that HeadPasses runs
  int spans_per_pass = std::numeric_limits<int>::max();
  bool reads_between = false;  // a pair's hidden layer also sees the maximum over the words between its spans
  bool reads_repeats = false;  // and how they repeat other spans
};

/// The layers that score pairs of spans. A span is the mean of its words' states, and its type. A pair's
/// hidden layer sees its two spans, their product and their distance. Each pair scores the labels both ways,
/// and a direction sums its two opinions.
class PairClassifier {
 public:
  PairClassifier(int width, int labels, int span_types, const PairOptions& options);

  std::vector<Parameter*> parameters();
  int top_layers() const { return passes_ ? passes_->layers() : 0; }
  /// [pairs, labels]: each example's ordered pairs of different spans, by head and then by tail. With
  /// `reads_repeats`, `stems` has one for each of the batch's states.
  Tensor logits(const Encoded& batch, std::span<const Stem> stems = {}) const;

 private:
  /// What a span adds to a pair's hidden layer as one of its ends: a summand, and a factor.
  struct End {
    End(const std::string& name, int width, int hidden, int span_types);

    Projection project;
    Parameter types;
  };

  struct RepeatTables {
    explicit RepeatTables(int hidden);

    Parameter likeness;
    Parameter standing;
  };

  int hidden_;
  End head_;
  End tail_;
  Parameter word_gaps_;
  Parameter span_gaps_;
  Parameter weight_;
  Parameter bias_;
  std::optional<HeadPasses> passes_;
  std::optional<Projection> between_;
  std::optional<RepeatTables> repeats_;
};

}  // namespace kdlab
