#pragma once

// What a corpus holds.

#include <map>

#include "datasets/document.h"

namespace kdlab {

struct LabelCensus {
  std::map<std::string, int> entities;
  std::map<std::string, int> relations;  // those within a sentence
  int relations_across = 0;              // sentences
  int cut_entities = 0;                  // by the end of a sentence
};

LabelCensus count_labels(const Documents& documents);

}  // namespace kdlab
