#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "framework/models/example.h"

namespace kdlab {

/// What kdlab and its peers are timed on. One network, the relation labeller's, serves both parts.
struct Workload {
  std::map<std::string, std::vector<Examples>> parts;  // the batches of "entities" and of "relations"
  std::vector<int> vocabulary;  // every piece of the training set, not just of the batches
  std::vector<std::string> relation_types;
  int labels = 0;
  int markers = 0;
  int begin_id = 0;
  int end_id = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Example, pieces, positions, labels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, parts, vocabulary, relation_types, labels, markers, begin_id,
                                   end_id)

}  // namespace kdlab
