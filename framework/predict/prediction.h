#pragma once

// All of `kdlab predict` but the model.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>

#include "datasets/evaluation_set.h"
#include "datasets/formats/formats.h"
#include "datasets/sentences.h"

namespace kdlab {

struct PredictionJob {
  std::filesystem::path input;               // a file, a folder, or "-" for standard input
  std::optional<std::filesystem::path> out;  // without a folder, JSONL is printed
  bool jsonl = false;                        // NAME.jsonl in place of NAME.txt and NAME.ann
  SentenceRules sentence_rules;              // for text whose file does not give its sentences
  bool given_entities = false;     // those that the input has; a text's are in the NAME.ann beside it
  const Format* format = nullptr;  // of another tool, to write into `out` in place of BRAT or JSONL
  ReadOptions reading;
};

struct PredictionTotals {
  std::int64_t files = 0;  // finished
  std::int64_t sentences = 0;
  std::int64_t entities = 0;
  std::int64_t relations = 0;
  std::optional<double> share;        // of the input's bytes; unknown for a pipe
  Problems notices;                   // what the input's readers and the output's writer left out
  std::vector<std::string> failures;  // a message for each file or sentence that was not annotated
};

/// Cuts the text into sentences, and keeps only the annotations that the task gives. Throws InputError if a
/// sentence is past the limits.
Document prepared_for_model(Document document, const SentenceRules& rules, Task task);

/// Adds annotations to the documents, and leaves their texts and sentences as they are.
using AnnotateBatch = std::function<void(Documents&)>;

/// Annotates the input, calling `progress` after each batch. Offsets refer to each input
/// file as it is. Throws InputError, before annotating anything, if that would overwrite somebody's files.
/// A faulty file, or a sentence that is too dense for the model, is left out and the rest is annotated.
PredictionTotals predict_files(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                               const std::function<void(const PredictionTotals&)>& progress = {});

}  // namespace kdlab
