#pragma once

#include <filesystem>
#include <memory>

#include "framework/config/models.h"

namespace kdlab {

struct Compute;

/// How a model's outputs become annotations.
struct Decoding {
  HeadSettings settings;         // as decoding_of() gives them; one that is missing is 0
  Task task = Task::end_to_end;  // for that of relations, the entities that the documents have are gold
  /// If set, a folder that belongs to the present weights. The network's outputs are kept there, so that
  /// decoding the same documents again, with any settings, needs no encoder pass.
  std::filesystem::path cache;
};

/// One trained step of an experiment.
class Model {
 public:
  virtual ~Model() = default;
  /// Replaces the documents' entities, or the relations between the entities that they have, or both.
  virtual void annotate(Documents& documents, const Decoding& decoding) = 0;
};

/// Opens a model's folder for prediction.
std::unique_ptr<Model> load_model(const std::filesystem::path& folder, const Compute& compute);

/// The setting of this name, or `otherwise`.
inline double setting(const HeadSettings& settings, const std::string& name, double otherwise = 0) {
  const auto found = settings.find(name);
  return found == settings.end() ? otherwise : found->second;
}

}  // namespace kdlab
