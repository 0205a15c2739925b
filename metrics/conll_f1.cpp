#include "metrics/conll_f1.h"

#include <set>
#include <stdexcept>

#include "datasets/tags.h"

namespace kdlab {

std::map<std::string, Tally> match_tags(const std::vector<std::string>& gold,
                                        const std::vector<std::string>& predicted) {
  if (gold.size() != predicted.size()) throw std::invalid_argument("the tag sequences differ in length");
  std::map<std::string, Tally> tallies;
  std::set<Chunk> expected;
  for (Chunk& chunk : join_continuations(chunks_of(gold))) {
    tallies[chunk.label].gold += 1;
    expected.insert(std::move(chunk));
  }
  for (const Chunk& chunk : join_continuations(chunks_of(predicted)))
    tallies[chunk.label] += {.credit = expected.contains(chunk) ? 1.0 : 0.0, .predicted = 1};
  return tallies;
}

}  // namespace kdlab
