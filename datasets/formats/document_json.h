#pragma once

// A whole document as one line of JSON, with offsets into its text as it is. `kdlab annotate` reads and
// writes these, and `kdlab draw` reads them.

#include "datasets/document.h"

namespace kdlab {

struct ParsedDocument {
  Document document;
  bool gives_entities = false;  // even if none
};

/// `name` is what messages call the line. Throws InputError.
ParsedDocument parse_document_json(std::string_view line, const std::string& name);

/// Without a line end.
std::string document_json(const Document& document);

}  // namespace kdlab
