#pragma once

// What the columns of a file with a token per line hold.

#include <optional>

#include "datasets/formats/read_options.h"
#include "datasets/tags.h"

namespace kdlab {

struct TagColumn {
  std::size_t index = 0;
  TagStyle style = TagStyle::prefixed;
};

struct Columns {
  bool tabs = false;      // only tabs separate them, so a field may hold spaces
  std::size_t width = 0;  // their number, in most lines
  std::size_t token = 0;
  std::vector<TagColumn> tags;      // each holds entities, which may nest in those of another
  std::size_t language_prefix = 0;  // the length of the "en:" before every token

  /// A line's fields. Where CoNLL-U keeps a tag among the features of its last column, the tag replaces them.
  std::vector<std::string_view> split(std::string_view line) const;
};

/// The columns that the options name, or else that the text shows. It has no tag columns if none is found.
/// Throws InputError on options that name no usable columns.
Columns find_columns(std::string_view text, const ReadOptions& options);

}  // namespace kdlab
