#pragma once

#include <filesystem>

#include "datasets/sentence.h"

namespace kdlab {

/// Which corpus, and how to read and split it: the [data] table of a config.
struct DataConfig {
  std::string corpus = "ehealthkd-2021";  // or "sample", or a folder or file
  bool operator==(const DataConfig&) const = default;
};

/// One scenario of one split.
struct Scenario {
  std::string split;  // "develop" or "testing"
  int number = 1;     // 1: text to relations, 2: text to entities, 3: given entities to relations
  Sentences gold;     // every sentence, in file order, those that are not scored included
};

struct Corpus {
  Sentences training;
  Sentences develop;
  std::vector<Scenario> scenarios;  // a corpus without relations has only scenario 2
  std::string hash;                 // SHA-256 of all of the above
};

/// Reads the corpus at `path`, the place that `config.corpus` stands for.
Corpus load_corpus(const std::filesystem::path& path, const DataConfig& config = {});

/// SHA-256 of the sentences' texts and annotations, whatever their ids and however their files were saved.
std::string hash_sentences(const Sentences& sentences);

/// Whether the challenge scores this gold sentence.
bool is_scored(const Scenario& scenario, const Sentence& gold);

/// Writes `submission`/<split>/run1/<scenario folder>/output.txt and output.ann.
void write_submission(const std::filesystem::path& submission, const Scenario& scenario,
                      const Sentences& predicted);

}  // namespace kdlab
