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

/// Throws InputError unless the tag is O, or a label behind one of B-, I-, E-, S-, L-, U- and C-.
void check_tag(std::string_view tag);

/// The chunks, each of one piece, of tags in IOB1, IOB2, BIOES or BILOU. An I-X that follows no X opens one.
std::vector<Chunk> chunks_of(const std::vector<std::string>& tags);

/// Makes each chunk labelled C-X a piece of the latest X before it, as CoNLL-2005 does.
std::vector<Chunk> join_continuations(std::vector<Chunk> chunks);

}  // namespace kdlab
