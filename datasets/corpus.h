#pragma once

#include <filesystem>

#include "datasets/evaluation_set.h"
#include "datasets/splits.h"

namespace kdlab {

struct Corpus {
  Documents training;               // no sentence of it ends inside an entity
  Documents develop;                // cut by `sentence_rules` alone, as new text is
  std::vector<EvaluationSet> sets;  // a corpus without relations has only those for entities
  SentenceRules sentence_rules;     // learned from training
  std::string hash;                 // SHA-256 of the documents above
};

/// Reads the corpus at `path`, the location that `config.corpus` stands for.
Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config = {});

/// Cuts the splits into sentences by the rules that training teaches, and returns those. Reports sentences
/// that are past the limits.
SentenceRules cut_splits(Splits& splits, const DataConfig& config, Problems& problems);

/// Every document at `path`, whatever its split, not yet cut into sentences unless its file gave them.
/// Throws InputError on any problem.
Documents read_documents(const std::filesystem::path& path);

}  // namespace kdlab
