#pragma once

// What a corpus holds, and how much of it the labellers can learn.

#include <map>

#include "metrics/score.h"

namespace kdlab {

struct LabelCensus {
  std::map<std::string, int> entities;
  std::map<std::string, int> relations;  // those within a sentence
  int relations_across = 0;              // sentences
  int cut_entities = 0;                  // by the end of a sentence
};

LabelCensus count_labels(const Documents& documents);

/// score_ceilings() looks at about so many sentences of a larger split, in evenly spaced documents.
inline constexpr int ceiling_sentences = 20'000;

/// The scores of labellers that make no mistake of their own: they know only the training labels, they read
/// one sentence at a time, IOB tags hold no overlaps or gaps, and an ordered pair of two entities takes one
/// label.
std::vector<Score> score_ceilings(const Documents& gold, const LabelCensus& training,
                                  const Labels& symmetric);

}  // namespace kdlab
