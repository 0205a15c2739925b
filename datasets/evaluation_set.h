#pragma once

#include "datasets/document.h"

namespace kdlab {

/// What a system is given, and what it is asked for. The values are stored, and users know them as the
/// numbers of the scenarios that pose these tasks.
enum class Task {
  end_to_end = 1,  // from text to entities and relations
  entities = 2,    // from text to entities
  relations = 3,   // from text and gold entities to relations
};

inline constexpr Task all_tasks[] = {Task::end_to_end, Task::entities, Task::relations};

/// Such as "entities", for messages.
const char* task_name(Task task);

/// The gold documents on which one task of one split is scored.
struct EvaluationSet {
  std::string split;  // "develop" or "testing"
  Task task = Task::end_to_end;
  Documents gold;                // those that are not scored included
  bool official_layout = false;  // there each sentence is a document, and scored only if it has annotations
  Labels symmetric;  // the relation labels that the user or the files declare to have no direction
};

/// A set for each task, or for that of entities alone, over documents that have been cut into sentences.
/// Their entities get solid spans. Where the entities are given, no sentence ends inside one.
std::vector<EvaluationSet> evaluation_sets(const std::string& split, Documents gold, bool with_relations,
                                           const Labels& symmetric);

bool is_scored(const EvaluationSet& set, const Document& gold);

/// What a system gets to see of a gold document.
Document as_given(Document gold, Task task);

/// Whether any of the documents has a relation.
bool has_relations(const Documents& documents);

/// SHA-256 of the sentences' texts and annotations, whatever their ids and however their files were saved.
/// Stored ids and published signatures rest on it, so it must not change.
std::string hash_documents(const Documents& documents);

}  // namespace kdlab
