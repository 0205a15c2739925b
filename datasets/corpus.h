#pragma once

#include <filesystem>

#include "datasets/sentence.h"

namespace kdlab {

/// Which corpus, and how to read and split it: the [data] table of a config.
struct DataConfig {
  std::string corpus = "ehealthkd-2021";  // or "sample", or a folder or file
  // The official layout (ref/ and eval/) ignores the rest.
  SentenceSplit sentences = SentenceSplit::lines;  // "lines" or "running"
  // Splits that the corpus does not name itself are drawn by document.
  double develop_share = 0.1;  // above 0, below 1
  double testing_share = 0.1;  // above 0, below 1
  int split_seed = 1;
  int folds = 0;  // 0, or 3 and more for cross-validation, which replaces the two shares
  int fold = 1;   // 1 to folds: the part that is testing; the next one is develop
  bool operator==(const DataConfig&) const = default;
};

/// One scenario of one split.
struct Scenario {
  std::string split;  // "develop" or "testing"
  int number = 1;     // 1: text to relations, 2: text to entities, 3: given entities to relations
  Sentences gold;     // every sentence, in file order, those that are not scored included
  bool score_unannotated = false;  // the challenge skips sentences without annotations; other corpora do not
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

/// "scenario1-main", "scenario2-taskA" or "scenario3-taskB".
std::string scenario_folder(int number);

/// One scenario's gold, from a split's folder in the challenge's layout, such as eval/testing.
Scenario read_scenario(const std::filesystem::path& split_folder, int number);

/// Gives each entity a fragment per word, so that the way its fragments were written changes no score.
Sentence with_solid_spans(Sentence sentence);

/// Scenario 1 over the sentences of a corpus that is not the challenge's. Gold and answers get solid spans.
Scenario own_scenario(std::string split, Sentences gold);

/// Writes `submission`/<split>/run1/<scenario folder>/output.txt and output.ann.
void write_submission(const std::filesystem::path& submission, const Scenario& scenario,
                      const Sentences& predicted);

}  // namespace kdlab
