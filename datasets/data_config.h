#pragma once

#include "datasets/formats/read_options.h"
#include "datasets/sentences.h"

namespace kdlab {

/// Which corpus, and how to read and split it: the [data] table of a config.
struct DataConfig {
  std::string corpus = "ehealthkd-2021";  // or "sample", or a folder or file
  std::string language;                   // an ISO 639 code; empty if unknown
  Labels symmetric;                       // the relation labels that have no direction
  // The official layout (ref/ and eval/) ignores the rest.
  SentenceSplit sentences = SentenceSplit::lines;  // "lines" or "running"
  // Splits that the corpus does not name itself are drawn by document.
  double develop_share = 0.1;  // above 0, below 1
  double testing_share = 0.1;  // above 0, below 1
  int split_seed = 1;
  int folds = 0;  // 0, or 3 and more for cross-validation, which replaces the two shares
  int fold = 1;   // 1 to folds: the part that is testing; the next one is develop
  // A split's file or folder, absolute or within the corpus; empty to go by the names of the corpus's files.
  std::string training;
  std::string develop;
  std::string testing;
  bool only_annotated = false;  // develop and testing keep only their sentences that have entities
  ReadOptions reading;
  bool operator==(const DataConfig&) const = default;
};

}  // namespace kdlab
