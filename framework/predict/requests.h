#pragma once

// `kdlab annotate`: a model that stays loaded, and answers another program's texts.

#include <iosfwd>

#include "datasets/evaluation_set.h"
#include "datasets/sentences.h"

namespace kdlab {

/// Reads documents as parse_document_json() does, a line each, until `in` ends. After each blank line it
/// answers those before it, a line each: the annotated document, or {"error": message}. It writes nothing
/// earlier, so a program can send a whole batch before it reads.
void answer_requests(std::istream& in, std::ostream& out, const SentenceRules& rules,
                     const std::function<void(Documents&, Task)>& annotate);

}  // namespace kdlab
