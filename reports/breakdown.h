#pragma once

#include "reports/system.h"

namespace kdlab {

/// By gold label, then predicted label. The empty label stands for nothing at that position.
using Confusions = std::map<std::string, std::map<std::string, double>>;

/// Relations that were missed or made up, and those of them with an end that the other side has no match for.
struct RelationErrors {
  double missing = 0;
  double missing_by_entity = 0;
  double spurious = 0;
  double spurious_by_entity = 0;
};

/// Where one metric's score comes from. Over several seeds each count is their mean, so that gold counts
/// once.
struct Breakdown {
  /// By "entity type", "relation type", "relation reach", "language" or "source", then by its value.
  /// An entity with the wrong label counts against the recall of the gold label and the precision of its own.
  std::map<std::string, std::map<std::string, Tally>> tallies;
  Confusions entity_confusions;
  Confusions relation_confusions;
  RelationErrors relation_errors;
};

/// `seeds` are the answers of one system by one metric.
Breakdown break_down(const std::vector<Answer>& seeds);

}  // namespace kdlab
