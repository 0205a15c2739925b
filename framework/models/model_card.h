#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/config/models.h"

namespace kdlab {

/// labeller.json: what a model folder must say besides its encoder's own files.
struct ModelCard {
  std::string labeller;  // as in a config, such as "iob"
  WordSplit words = WordSplit::punctuation;
  std::vector<std::string> types;         // the entity or relation labels met in training, sorted
  std::vector<std::string> entity_types;  // those that a relation labeller met
  Labels symmetric;                       // the relation labels that it learned in both directions
  int first_marker = 0;                   // the piece id of the first marker
  HeadSettings settings;                  // its head's own, which stand beside the other members in the file
};

ModelCard read_model_card(const std::filesystem::path& folder);
void write_model_card(const std::filesystem::path& folder, const ModelCard& card);

}  // namespace kdlab
