#pragma once

#include "datasets/formats/standoff.h"

namespace kdlab {

std::u32string without_space(std::string_view text);

/// Whether the spans cover `column`, which has no white space: editors trim it and tools join with various
/// kinds.
bool fits_column(const std::vector<Span>& spans, std::u32string_view text, std::u32string_view column);

/// The entity at the span, less any white space at its ends. Throws InputError unless that covers some text,
/// and the text `expected` if any is given.
Entity entity_at(std::string label, Span span, std::u32string_view text, std::string_view expected = "");

/// Makes the entities' offsets count the code points of the text as it is. Whether they were written counting
/// carriage returns and a byte-order mark is told by the text columns. An entity that cannot be placed
/// is reported and loses its spans.
void fit_offsets(Document& document, const std::vector<EntityLine>& lines, std::string_view file,
                 Reading reading, Problems& problems);

/// Turns CRLF and CR into LF, in the text and in the offsets of entities and tokens. A document whose file
/// gave its sentences is left as it is.
void drop_carriage_returns(Document& document);

}  // namespace kdlab
