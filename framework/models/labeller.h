#pragma once

#include <filesystem>
#include <memory>

#include "datasets/sentence.h"

namespace kdlab {

struct Compute;

struct Decoding {
  double none_bias = 0;  // added to the log-probability of "no relation"
  /// If set, a folder that belongs to the present weights. The network's outputs are kept there, so that
  /// decoding the same sentences again, with any bias, needs no encoder pass.
  std::filesystem::path memo;
};

/// A trained model for one subtask.
class Labeller {
 public:
  virtual ~Labeller() = default;
  /// Replaces the sentences' entities, or the relations between the entities that they have.
  virtual void annotate(Sentences& sentences, const Decoding& decoding) = 0;
};

/// Opens a model folder for prediction.
std::unique_ptr<Labeller> load_labeller(const std::filesystem::path& folder, const Compute& compute);

}  // namespace kdlab
