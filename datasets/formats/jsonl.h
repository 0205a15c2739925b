#pragma once

// kdlab's own format: a line of JSON per sentence, with offsets within the sentence.
//   {"text", "entities": [{"id", "label", "spans", "text"}], "relations": [{"label", "head", "tail"}],
//    "relations_across": [{"label", "head": {"sentence", "id"}, "tail": {"sentence", "id"}}],
//    "document", "sentence"}
// In "relations", `head` and `tail` are entity ids. A relation across sentences is on the later one's line.
// A relation has "symmetric": true where its label is among the document's symmetric ones.

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "datasets/document.h"
#include "datasets/formats/read_options.h"
#include "datasets/io/problems.h"

namespace kdlab {

/// How much of a text came before a document that is only a part of it.
struct TextPosition {
  std::int64_t offset = 0;  // code points
  std::int64_t sentence = 0;
};

/// The document's lines. A sentence's entities are numbered T1, T2... unless each has an id of its own.
/// With `predicted`, each item has its "confidence", and each sentence its "file", "line" and "offset".
std::string to_jsonl(const Document& document, const std::optional<TextPosition>& predicted = {});

/// The reverse. Only "text" is required, and white space around it is dropped. Neighbouring lines with the
/// same "document" are one document; a line without it is a document of its own.
Documents parse_jsonl(std::string_view text, std::string_view file, Problems& problems,
                      const ReadOptions& options = {});

/// Whether the record has entities in this form.
bool claims_jsonl(const nlohmann::json& record);

}  // namespace kdlab
