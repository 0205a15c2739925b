#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "datasets/annotation_schema.h"
#include "framework/config/models.h"

namespace kdlab {

/// labeller.json: what a model folder must say besides its encoder's own files.
struct ModelCard {
  std::string labeller;  // as in a config, such as "iob"
  WordSplit words = WordSplit::punctuation;
  std::vector<std::string> types;  // the relation labels met in training, sorted; an entity labeller's own
  std::vector<std::string> entity_types;  // those that a model of relations met
  Labels symmetric;                       // the relation labels that it learned in both directions
  int first_marker = 0;                   // the piece id of the first marker
  AnnotationSchema schema;                // of the joint model's training data
  HeadSettings settings;                  // its head's own, which stand beside the other members in the file
};

/// The most words that the model reads at once, in whole sentences; 0 for one sentence.
int window_of(const ModelCard& card);

ModelCard read_model_card(const std::filesystem::path& folder);
void write_model_card(const std::filesystem::path& folder, const ModelCard& card);

}  // namespace kdlab
