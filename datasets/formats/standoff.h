#pragma once

// The lines of a BRAT .ann file.

#include <cstdint>

#include "datasets/io/problems.h"
#include "datasets/sentence.h"

namespace kdlab {

/// Training data is read strictly. Submissions and their gold are read by the challenge's lenient rules.
enum class Reading { strict, lenient };

/// Where an entity is written, and what its text column says.
struct EntityLine {
  std::size_t number = 0;
  std::string text;
};

struct Standoff {
  std::vector<Entity> entities;     // with their offsets as written
  std::vector<EntityLine> lines;    // one per entity
  std::vector<Relation> relations;  // those of E lines, then those of R and * lines; none twice
};

/// Entities whose first-written offset lies in one of the ascending spans `skipped` are passed over.
Standoff parse_standoff(std::string_view annotations, std::string_view file, Reading reading,
                        Problems& problems, const std::vector<Span>& skipped = {});

/// Writes the sentences of one text, numbering their annotations throughout.
class StandoffWriter {
 public:
  /// With `keep_ids`, every entity must have an id, and no two the same.
  explicit StandoffWriter(bool keep_ids = false) : keep_ids_(keep_ids) {}

  /// The lines for a sentence that starts `offset` code points into its text. A fragment that crosses a
  /// line break becomes one per line.
  std::string lines(const Sentence& sentence, std::int64_t offset);

 private:
  bool keep_ids_;
  std::int64_t entities_ = 0;
  std::int64_t relations_ = 0;
};

}  // namespace kdlab
