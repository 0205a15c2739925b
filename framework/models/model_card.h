#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "datasets/words.h"

namespace kdlab {

/// labeller.json: what a model folder must say besides its encoder's own files.
struct ModelCard {
  std::string labeller;  // as in a config, such as "iob"
  WordSplit words = WordSplit::punctuation;
  std::vector<std::string> types;         // the entity or relation labels met in training, sorted
  std::vector<std::string> entity_types;  // those that a relation labeller met
  int first_marker = 0;                   // the piece id of the first marker
  double keep_unrelated = 1;              // the share of unrelated pairs that training saw
  int per_head_layers = 0;                // the top layers that run once per head entity
};

ModelCard read_model_card(const std::filesystem::path& folder);
void write_model_card(const std::filesystem::path& folder, const ModelCard& card);

}  // namespace kdlab
