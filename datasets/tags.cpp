#include "datasets/tags.h"

#include <format>
#include <map>

#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

bool has_prefix(std::string_view tag, std::string_view letters) {
  return tag.size() > 2 && tag[1] == '-' && letters.find(tag[0]) != letters.npos;
}

}  // namespace

void check_tag(std::string_view tag) {
  if (tag == "O" || has_prefix(tag, "BIESLUC")) return;
  throw InputError(std::format("unknown tag {}: expected O, or a label behind B-, I-, E-, S-, L-, U- or C-",
                               excerpt(tag)));
}

std::vector<Chunk> chunks_of(const std::vector<std::string>& tags) {
  std::vector<Chunk> chunks;
  bool open = false;
  for (int i = 0; i < std::ssize(tags); ++i) {
    const std::string_view tag = tags[i];
    check_tag(tag);
    if (tag != "O") {
      const std::string_view label = tag[0] == 'C' ? tag : tag.substr(2);  // C-X is short for I-C-X
      if (!open || !has_prefix(tag, "IELC") || chunks.back().label != label) {
        chunks.push_back({std::string(label), {{i, i}}});
      }
      chunks.back().pieces[0].end = i + 1;
    }
    open = has_prefix(tag, "BIC");
  }
  return chunks;
}

std::vector<Chunk> join_continuations(std::vector<Chunk> chunks) {
  std::vector<Chunk> joined;
  std::map<std::string, std::size_t> latest;
  for (Chunk& chunk : chunks) {
    const auto continued = chunk.label.starts_with("C-") ? latest.find(chunk.label.substr(2)) : latest.end();
    if (continued != latest.end()) {
      joined[continued->second].pieces.push_back(chunk.pieces[0]);
    } else {
      latest[chunk.label] = joined.size();
      joined.push_back(std::move(chunk));
    }
  }
  return joined;
}

}  // namespace kdlab
