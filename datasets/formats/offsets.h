#pragma once

#include "datasets/formats/standoff.h"

namespace kdlab {

std::u32string without_space(std::string_view text);

/// Whether the spans cover `column`, which has no white space: editors trim it and tools join with various
/// kinds.
bool fits_column(const std::vector<Span>& spans, std::u32string_view text, std::u32string_view column);

/// Makes the entities' offsets count the code points of `text` as it is. Whether they were written counting
/// carriage returns and a byte-order mark is told by the text columns. An entity that cannot be placed
/// is reported and loses its spans.
void fit_offsets(Standoff& standoff, std::u32string_view text, std::string_view file, Reading reading,
                 Problems& problems);

/// Turns CRLF into LF, in the text and in the entities' offsets.
void drop_carriage_returns(std::u32string& text, std::vector<Entity>& entities);

}  // namespace kdlab
