#pragma once

#include "datasets/words.h"

namespace kdlab {

struct IobTags {
  std::vector<std::string> tags;  // one per word: "O", "B-Concept", "I-Concept"
  int left_out = 0;               // entities that IOB cannot hold exactly
};

/// Of overlapping entities the longest is kept whole. One that loses words to another, or skips some,
/// keeps its longest stretch, which the challenge scores as a partial match.
IobTags to_iob(const std::vector<Entity>& entities, const std::vector<Word>& words);

/// An I-X that follows no X opens an entity. An entity's confidence is the mean of its words', if given.
std::vector<Entity> from_iob(const std::vector<std::string>& tags, const std::vector<Word>& words,
                             const std::vector<float>& confidences = {});

}  // namespace kdlab
