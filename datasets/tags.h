#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datasets/io/text.h"

namespace kdlab {

/// A labelled stretch of a tag sequence. Its pieces count tags, not characters.
struct Chunk {
  std::string label;
  std::vector<Span> pieces;
  auto operator<=>(const Chunk&) const = default;
};

/// Whether the tag is a label behind one of B-, I-, M-, E-, S-, L-, U- and C-.
bool is_prefixed(std::string_view tag);

/// Whether it is such a letter alone.
bool is_bare(std::string_view tag);

/// Throws InputError unless the tag is O or prefixed.
void check_tag(std::string_view tag);

/// How a file writes its tags: "B-LOC", "B" or "LOC".
enum class TagStyle { prefixed, bare, unprefixed };

/// Counts a file's tags by their look.
struct TagCensus {
  std::size_t outside = 0, prefixed = 0, bare = 0, other = 0;
  void add(std::string_view tag);
  TagStyle style() const;
};

TagStyle style_of(const std::vector<std::string>& tags);

/// The tag with both a prefix and a label, as check_tag() wants it. Bare tags get the label "Entity".
std::string full_tag(std::string_view tag, TagStyle style);

/// Whether this is several tags in one, such as "B-ORG,B-LOC".
bool lists_alternatives(std::string_view tag);

/// Turns to O each I-X that follows no B-X or I-X, as strict IOB2 has it. Throws InputError on other
/// prefixes.
std::vector<std::string> strict_iob2(std::vector<std::string> tags);

/// The chunks, each of one piece, of tags in IOB1, IOB2, BIOES, BMES or BILOU. An I-X that follows no X opens
/// one.
std::vector<Chunk> chunks_of(const std::vector<std::string>& tags);

/// Makes each chunk labelled C-X a piece of the latest X before it, as CoNLL-2005 does.
std::vector<Chunk> join_continuations(std::vector<Chunk> chunks);

}  // namespace kdlab
