#pragma once

// How much of a corpus a model could get right, if it made no mistake of its own.

#include "datasets/annotation_schema.h"
#include "metrics/score.h"
#include "metrics/survey.h"

namespace kdlab {

/// A larger split is judged by about so many sentences, in evenly spaced documents.
inline constexpr int ceiling_sentences = 20'000;

/// Those sentences, or all of a smaller split.
Documents ceiling_sample(const Documents& gold);

/// Of the two labellers: they know only the training labels, they read one sentence at a time, IOB tags hold
/// no overlaps or gaps, and an ordered pair of two entities takes one label.
std::vector<Score> score_ceilings(const Documents& gold, const LabelCensus& training,
                                  const Labels& symmetric);

/// Of the joint model: it reads windows of so many words, writes what the schema allows, and gives a span and
/// an ordered pair one label each.
std::vector<Score> joint_ceilings(const Documents& gold, const LabelCensus& training,
                                  const AnnotationSchema& schema, int window, const Labels& symmetric);

}  // namespace kdlab
