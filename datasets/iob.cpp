#include "datasets/iob.h"

#include <algorithm>
#include <numeric>

#include "datasets/tags.h"

namespace kdlab {
namespace {

struct EntityWords {
  const Entity* entity;
  std::vector<int> indices;
};

/// The longest range of consecutive words among `indices` that have no tag yet; the first, of equals.
Span longest_untagged(const std::vector<int>& indices, const std::vector<std::string>& tags) {
  Span longest, current;
  for (const int i : indices) {
    if (tags[i] != "O") continue;
    current = {current.end == i ? current.start : i, i + 1};
    if (current.end - current.start > longest.end - longest.start) longest = current;
  }
  return longest;
}

bool fills_words(const EntityWords& covered, const std::vector<Word>& words) {
  const std::vector<Span>& spans = covered.entity->spans;
  return std::ranges::min(spans).start <= words[covered.indices.front()].span.start &&
         std::ranges::max(spans, {}, &Span::end).end >= words[covered.indices.back()].span.end;
}

}  // namespace

IobTags to_iob(const std::vector<Entity>& entities, const std::vector<Word>& words) {
  IobTags iob{std::vector<std::string>(words.size(), "O"), static_cast<int>(entities.size())};
  const auto tag = [&](const EntityWords& covered, Span range) {
    for (int i = range.start; i < range.end; ++i) {
      iob.tags[i] = (i == range.start ? "B-" : "I-") + covered.entity->label;
    }
  };
  std::vector<EntityWords> all;
  for (const Entity& entity : entities) {
    if (auto indices = words_of(entity, words); !indices.empty())
      all.push_back({&entity, std::move(indices)});
  }
  std::ranges::stable_sort(all, std::greater{}, [](const EntityWords& e) { return e.indices.size(); });
  std::vector<const EntityWords*> broken;
  for (const EntityWords& covered : all) {
    const Span range = longest_untagged(covered.indices, iob.tags);
    if (range.end - range.start == std::ssize(covered.indices)) {
      tag(covered, range);
      iob.left_out -= fills_words(covered, words);
    } else {
      broken.push_back(&covered);
    }
  }
  for (const EntityWords* covered : broken) tag(*covered, longest_untagged(covered->indices, iob.tags));
  return iob;
}

std::vector<Entity> from_iob(const std::vector<std::string>& tags, const std::vector<Word>& words,
                             const std::vector<float>& confidences) {
  std::vector<Entity> entities;
  for (Chunk& chunk : chunks_of(tags)) {
    const auto [start, end] = chunk.pieces[0];
    Entity& entity = entities.emplace_back(entity_over(std::move(chunk.label), words, start, end - 1));
    if (confidences.empty()) continue;
    entity.confidence = std::reduce(confidences.begin() + start, confidences.begin() + end) / (end - start);
  }
  return entities;
}

}  // namespace kdlab
