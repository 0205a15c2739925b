#pragma once

// The kinds of model, by the names that a config's `labeller` takes.

#include "framework/models/head.h"

namespace kdlab {

struct Labeller {
  std::string_view name;
  std::unique_ptr<Model> (*load)(const std::filesystem::path& folder, const Compute& compute);
  /// For a model with an encoder, which the training loop trains.
  std::unique_ptr<Head> (*make_head)(const ModelCard& card, const EncoderShape& encoder) = nullptr;
  /// For one without: learns from the sentences in one pass, and writes the model's folder.
  void (*fit)(const std::filesystem::path& folder, const std::string& task,
              const Documents& sentences) = nullptr;
};

/// Throws InputError if there is none.
const Labeller& labeller_named(std::string_view name);

// Each of these is a file of heads/.
std::unique_ptr<Head> make_iob_head(const ModelCard& card, const EncoderShape& encoder);
std::unique_ptr<Head> make_joint_head(const ModelCard& card, const EncoderShape& encoder);
std::unique_ptr<Head> make_pair_markers_head(const ModelCard& card, const EncoderShape& encoder);
std::unique_ptr<Head> make_pair_scorer_head(const ModelCard& card, const EncoderShape& encoder);

}  // namespace kdlab
