#pragma once

#include <array>
#include <set>
#include <string>

#include "datasets/words.h"

namespace kdlab {

/// The shapes that a corpus's annotations take. The joint model writes no others, so that a flat corpus gets
/// flat output.
struct AnnotationSchema {
  int widest = 0;                 // the most words from an entity's first to its last, outliers aside
  bool gaps = false;              // whether an entity can skip words
  bool across_sentences = false;  // whether a relation can join two sentences
  std::set<std::array<std::string, 2>> nestings;   // the labels of an entity, and of one inside it
  std::set<std::array<std::string, 2>> crossings;  // of one, and of one that starts inside it and ends later
  std::set<std::array<std::string, 3>> relations;  // the labels of the head, the relation and the tail
  bool operator==(const AnnotationSchema&) const = default;
};

/// A `symmetric` relation is noted in both directions.
AnnotationSchema schema_of(const Documents& documents, WordSplit split, const Labels& symmetric);

/// Of candidates that are one span each, takes the most confident first, and then each that overlaps those
/// taken only as the schema allows. Returns their indices, in reading order.
std::vector<int> compatible_entities(const std::vector<Entity>& candidates, const AnnotationSchema& schema);

}  // namespace kdlab
