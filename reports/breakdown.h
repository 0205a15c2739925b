#pragma once

#include "reports/system.h"

namespace kdlab {

/// By gold label, then predicted label. The empty label stands for nothing at that place.
using Confusions = std::map<std::string, std::map<std::string, int>>;

/// Relations that were missed or made up, and those of them with an end that the other side has no match for.
struct RelationErrors {
  int missing = 0;
  int missing_by_entity = 0;
  int spurious = 0;
  int spurious_by_entity = 0;
};

/// Where one scenario's score comes from.
struct Breakdown {
  /// By "entity type", "relation type", "language" or "source", then by its value.
  /// An entity with the wrong label counts against the recall of the gold label and the precision of its own.
  std::map<std::string, std::map<std::string, Tally>> tallies;
  Confusions entity_confusions;
  Confusions relation_confusions;
  RelationErrors relation_errors;
};

/// Adds a run's sentences to the breakdown, so that several seeds can be summed.
void add_to_breakdown(Breakdown& breakdown, int scenario, const ScoredSentences& sentences);

}  // namespace kdlab
