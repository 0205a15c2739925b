#include "datasets/annotation_schema.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace kdlab {
namespace {

// Scoring spans costs in proportion to the widest, so one entity in 500 may be wider.
constexpr double covered_share = 0.998;
constexpr int least_widest = 8;
constexpr int most_widest = 64;

/// By start, and of two that start together the longer first.
std::pair<int, int> reading_order(const Entity& entity) {
  return {entity.spans[0].start, -entity.spans[0].end};
}

/// Where the schema lists such an overlap of two spans, given in reading order. Null if they are apart.
auto* overlaps_like(const Entity& first, const Entity& second, auto& schema) {
  const Span a = first.spans[0], b = second.spans[0];
  return b.start >= a.end ? nullptr : b.end <= a.end ? &schema.nestings : &schema.crossings;
}

void note_overlaps(const Document& document, AnnotationSchema& schema) {
  std::vector<Entity> hulls = document.entities;
  for (Entity& hull : hulls) hull.spans = {solid_hull(hull.spans, document.text)};
  std::ranges::sort(hulls, {}, reading_order);
  for (auto first = hulls.begin(); first != hulls.end(); ++first) {
    for (auto second = first + 1; second != hulls.end(); ++second) {
      auto* kind = overlaps_like(*first, *second, schema);
      if (kind == nullptr) break;
      if (first->spans != second->spans) kind->insert({first->label, second->label});
    }
  }
}

}  // namespace

AnnotationSchema schema_of(const Documents& documents, WordSplit split, const Labels& symmetric) {
  AnnotationSchema schema;
  std::vector<int> widths{0};
  for (const Document& document : documents) {
    const std::vector<Word> words = words_in(document, split);
    for (const Entity& entity : document.entities) {
      const std::vector<int> own = words_of(entity, words);
      if (own.empty()) continue;
      widths.push_back(own.back() - own.front() + 1);
      schema.gaps = schema.gaps || widths.back() > std::ssize(own);
    }
    note_overlaps(document, schema);
    for (const Relation& relation : document.relations) {
      if (relation.leaves_document()) continue;
      const std::string &head = document.entities[relation.head].label,
                        &tail = document.entities[relation.tail].label;
      schema.relations.insert({head, relation.label, tail});
      if (symmetric.contains(relation.label)) schema.relations.insert({tail, relation.label, head});
      schema.across_sentences = schema.across_sentences || !is_within_sentence(relation, document);
    }
  }
  std::ranges::sort(widths);
  schema.widest =
      std::clamp(widths[static_cast<std::size_t>(covered_share * widths.size())], least_widest, most_widest);
  return schema;
}

std::vector<int> compatible_entities(const std::vector<Entity>& candidates, const AnnotationSchema& schema) {
  const auto clash = [&](int a, int b) {
    const auto [first, second] = std::ranges::minmax(candidates[a], candidates[b], {}, reading_order);
    const auto* kind = overlaps_like(first, second, schema);
    return first.spans == second.spans || (kind != nullptr && !kind->contains({first.label, second.label}));
  };
  std::vector<int> order(candidates.size()), taken;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return candidates[i].confidence; });
  for (const int next : order) {
    if (std::ranges::none_of(taken, [&](int other) { return clash(next, other); })) taken.push_back(next);
  }
  std::ranges::sort(taken, {}, [&](int i) { return reading_order(candidates[i]); });
  return taken;
}

}  // namespace kdlab
