#pragma once

// All of `kdlab predict` but the model.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>

#include "datasets/sentence.h"

namespace kdlab {

struct PredictionJob {
  std::filesystem::path input;               // a text file, a folder of .txt files, or "-" for standard input
  std::optional<std::filesystem::path> out;  // without a folder, JSONL is printed
  bool jsonl = false;                        // NAME.jsonl in place of NAME.txt and NAME.ann
  SentenceSplit split = SentenceSplit::lines;
  bool given_entities = false;  // those of the NAME.ann beside each input, which is then read whole
};

struct PredictionTotals {
  std::int64_t files = 0;  // finished
  std::int64_t sentences = 0;
  std::int64_t entities = 0;
  std::int64_t relations = 0;
  std::optional<double> share;  // of the input's bytes; unknown for a pipe
};

/// Adds annotations to the sentences, and leaves their texts and order as they are.
using AnnotateBatch = std::function<void(Sentences&)>;

/// Annotates the input in bounded memory, calling `progress` after each batch. Offsets refer to each input
/// file as it is. Throws InputError, before annotating anything, if that would overwrite somebody's files.
PredictionTotals predict_files(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                               const std::function<void(const PredictionTotals&)>& progress = {});

}  // namespace kdlab
