#pragma once

// What a corpus holds, and how much of it the labellers can learn.

#include <map>
#include <optional>

#include "datasets/sentence.h"

namespace kdlab {

struct LabelCensus {
  std::map<std::string, int> entities;
  std::map<std::string, int> relations;  // those within a sentence
  int crossing = 0;                      // relations between sentences
};

LabelCensus count_labels(const Sentences& sentences);

/// How many of `sentences` have the text of one of `others`.
int count_shared(const Sentences& sentences, const Sentences& others);

/// The challenge F1 of labellers that make no mistake of their own: they know only the training labels, IOB
/// tags hold no overlaps or gaps, and an ordered pair of two entities takes one label.
struct Ceilings {
  double entities = 0;              // scenario 2
  std::optional<double> relations;  // scenario 3; nothing if training has no relations
  std::optional<double> pipeline;   // scenario 1
};

Ceilings score_ceilings(const Sentences& gold, const LabelCensus& training);

}  // namespace kdlab
