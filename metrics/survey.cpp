#include "metrics/survey.h"

namespace kdlab {

LabelCensus count_labels(const Documents& documents) {
  LabelCensus census;
  for (const Document& document : documents) {
    for (const Entity& entity : document.entities) {
      ++census.entities[entity.label];
      census.cut_entities += is_cut(entity, document) ? 1 : 0;
    }
    for (const Relation& relation : document.relations) {
      ++(is_within_sentence(relation, document) ? census.relations[relation.label] : census.relations_across);
    }
  }
  return census;
}

}  // namespace kdlab
