#pragma once

#include <map>

#include "framework/encoder/compute.h"
#include "framework/models/model.h"
#include "framework/predict/trained_model.h"

namespace kdlab {

/// An experiment's models in a row: the one path by which text is annotated, whether to be scored or for a
/// user. Each model is loaded when it is first needed.
class Annotator {
 public:
  Annotator(const std::vector<ModelFolder>& models, HeadSettings decoding, const Compute& compute);

  /// Applies the models that serve the task, to documents that have been cut into sentences.
  void annotate(Documents& documents, Task task);

  /// One document per gold one. Those that are not scored get annotations only with `all`, and apart from the
  /// others, so that they cannot change a score. Entities that were found on the way to a split's relations
  /// are not looked for again.
  Documents answer(const EvaluationSet& set, bool all = false);

 private:
  struct Stage {
    ModelFolder folder;
    std::unique_ptr<Model> model;
  };

  std::vector<Stage> stages_;
  HeadSettings decoding_;
  Compute compute_;
  std::map<std::string, Documents> found_entities_;  // by split
};

}  // namespace kdlab
