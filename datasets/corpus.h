#pragma once

#include <filesystem>

#include "datasets/evaluation_set.h"
#include "datasets/splits.h"

namespace kdlab {

struct Corpus {
  Documents training;                // no sentence of it ends inside an entity
  Documents develop;                 // cut by `sentence_rules` alone, as new text is
  std::vector<EvaluationSet> sets;   // a corpus without relations has only those for entities
  SentenceRules sentence_rules;      // learned from training
  std::string hash;                  // SHA-256 of the documents above
  int shared_sentences = 0;          // of testing, which are also in training or develop
  std::vector<std::string> remarks;  // for the user: where the splits are from, and what was left out
};

/// Reads the corpus at `path`, the location that `config.corpus` stands for.
Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config = {});

/// The first half of that, for a caller that wants every problem: the splits, cut into sentences. If the
/// corpus is too small to split, develop or testing is empty.
Splits read_splits(const std::filesystem::path& path, const DataConfig& config, SentenceRules& rules,
                   Problems& problems);

/// Reports what keeps a run from using splits that are otherwise sound, and notes what would skew its scores.
void check_splits(const Splits& splits, const DataConfig& config, Problems& problems);

/// How many sentences of `documents` have the text of a sentence of any of `others`.
int count_shared(const Documents& documents, const std::vector<const Documents*>& others);

/// Cuts the splits into sentences by the rules that training teaches, and returns those. Reports sentences
/// that are past the limits.
SentenceRules cut_splits(Splits& splits, const DataConfig& config, Problems& problems);

/// Every document at `path`, whatever its split, not yet cut into sentences unless its file gave them.
/// Throws InputError on any problem.
Documents read_documents(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace kdlab
