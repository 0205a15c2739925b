#include "datasets/evaluation_set.h"

#include <algorithm>
#include <format>

#include "datasets/io/files.h"
#include "datasets/sentences.h"

namespace kdlab {

const char* task_name(Task task) {
  return task == Task::end_to_end ? "entities and relations"
         : task == Task::entities ? "entities"
                                  : "relations between gold entities";
}

std::vector<EvaluationSet> evaluation_sets(const std::string& split, Documents gold, bool with_relations,
                                           const Labels& symmetric) {
  Labels undirected = symmetric;
  for (Document& document : gold) {
    undirected.insert(document.symmetric.begin(), document.symmetric.end());
    document = with_solid_spans(std::move(document));
  }
  std::vector<EvaluationSet> sets;
  for (const Task task : all_tasks) {
    if (!with_relations && task != Task::entities) continue;
    sets.push_back({.split = split, .task = task, .gold = gold, .symmetric = undirected});
    if (task != Task::relations) continue;
    for (Document& document : sets.back().gold) document = with_whole_entities(std::move(document));
  }
  return sets;
}

bool is_scored(const EvaluationSet& set, const Document& gold) {
  return !set.official_layout || !gold.entities.empty();
}

Document as_given(Document gold, Task task) {
  gold.relations.clear();
  if (task != Task::relations) gold.entities.clear();
  return gold;
}

bool has_relations(const Documents& documents) {
  return std::ranges::any_of(documents, [](const Document& document) { return !document.relations.empty(); });
}

std::string hash_documents(const Documents& documents) {
  std::string all;
  const auto end = std::back_inserter(all);
  for (const Document& document : documents) {
    // A file of tokens writes no fragments; each of its entities' words stands for one.
    for (const Document& sentence :
         split_sentences(document.tokens.empty() ? document : with_solid_spans(document))) {
      const std::string text = encode_utf8(sentence.text);
      std::format_to(end, "S{} {}\n", text.size(), text);
      for (const Entity& entity : sentence.entities) {
        all += "T " + entity.label;
        for (const Span span : entity.spans) std::format_to(end, " {} {}", span.start, span.end);
        all += '\n';
      }
      for (const Relation& r : sentence.relations) {
        if (!r.leaves_document()) std::format_to(end, "R {} {} {}\n", r.label, r.head, r.tail);
      }
      for (const Relation& r : sentence.relations) {
        if (r.leaves_document()) std::format_to(end, "X {}\n", r.label);
      }
    }
  }
  return sha256(all);
}

}  // namespace kdlab
