#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "framework/models/example.h"

namespace kdlab {

/// What kdlab and its peers are timed on. One network, the relation labeller's, predicts both kinds.
struct Workload {
  /// The batches of each kind and round: "entities-0", "relations-0", "entities-1" and so on.
  std::map<std::string, std::vector<Examples>> parts;
  std::vector<std::string> relation_types;
  int labels = 0;
  int markers = 0;
  int begin_id = 0;
  int end_id = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Example, pieces, positions, labels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, parts, relation_types, labels, markers, begin_id, end_id)

}  // namespace kdlab
