#pragma once

// Between documents and the formats that count tokens, not characters.

#include "datasets/io/problems.h"
#include "datasets/words.h"

namespace kdlab {

/// Adds a sentence on a line of its own, with spaces between its tokens. Returns where each token lies; a
/// blank one has an empty span, and is no token of the document.
std::vector<Span> append_tokens(Document& document, const std::vector<std::string_view>& tokens,
                                std::size_t line);

/// Adds the entities that the tokens' tags spell, which have passed check_tag(). An entity that the document
/// has from `first_entity` on is not added again.
void add_tagged_entities(Document& document, const std::vector<Span>& tokens,
                         const std::vector<std::string>& tags, std::size_t first_entity);

/// The entity over a range of the tokens, end exclusive. Throws InputError unless that covers some text.
Entity entity_over_tokens(std::string label, Span range, const std::vector<Span>& tokens,
                          std::u32string_view text);

/// A sentence with its annotations in tokens.
struct TokenSentence {
  std::vector<std::string> tokens;
  std::vector<std::pair<std::string, Span>> entities;  // label and range, end exclusive
  std::vector<Relation> relations;
};

/// An entity that skips tokens or ends inside one is widened, and relations across sentences are left out.
/// Both are counted.
std::vector<TokenSentence> token_sentences(const Document& document, Problems& losses);

}  // namespace kdlab
