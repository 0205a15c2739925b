#pragma once

#include <optional>

#include "framework/encoder/compute.h"
#include "framework/models/labeller.h"

namespace kdlab {

struct ModelFolder {
  std::filesystem::path path;
  std::filesystem::path memo;  // optional: see Decoding
};

/// The config's keys of the same names.
struct Thresholds {
  double min_confidence = 0;
  double none_bias_given = 0;
  double none_bias_predicted = 0;
};

/// The two labellers in a row: text to entities to relations. Each is loaded when first needed.
class Annotator {
 public:
  Annotator(ModelFolder entities, std::optional<ModelFolder> relations, const Compute& compute,
            Thresholds thresholds);

  /// Replaces the entities, and removes the relations.
  void find_entities(Sentences& sentences);
  /// Replaces the entities, unless they are given, and the relations.
  void annotate(Sentences& sentences, bool given_entities);

 private:
  struct Stage {
    ModelFolder folder;
    std::unique_ptr<Labeller> labeller;
  };
  void apply(Stage& stage, Sentences& sentences, double none_bias);

  Stage entities_;
  std::optional<Stage> relations_;
  Compute compute_;
  Thresholds thresholds_;
};

}  // namespace kdlab
