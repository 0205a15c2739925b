#pragma once

// The lines of a BRAT .ann file.

#include <cstdint>

#include "datasets/document.h"
#include "datasets/io/problems.h"

namespace kdlab {

/// Training data is read strictly. Submissions and their gold are read by the challenge's lenient rules.
enum class Reading { strict, lenient };

/// Where an entity is written, and what its text column says.
struct EntityLine {
  std::size_t number = 0;
  std::string text;
};

/// Gives the document its entities, with their offsets as written, and its relations: those of E lines, then
/// those of R and * lines, none twice. Returns the line of each entity. Entities whose first-written offset
/// lies in one of the ascending spans `skipped` are passed over.
std::vector<EntityLine> parse_standoff(Document& document, std::string_view annotations,
                                       std::string_view file, Reading reading, Problems& problems,
                                       const std::vector<Span>& skipped);

/// Writes the parts of one text file, numbering their annotations throughout.
class StandoffWriter {
 public:
  /// With `keep_ids`, every entity must have an id, and no two the same.
  explicit StandoffWriter(bool keep_ids = false) : keep_ids_(keep_ids) {}

  /// The lines for a document that starts `offset` code points into the file. A fragment that crosses a
  /// line break becomes one per line.
  std::string lines(const Document& document, std::int64_t offset);

 private:
  bool keep_ids_;
  std::int64_t entities_ = 0;
  std::int64_t relations_ = 0;
};

}  // namespace kdlab
