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

bool is_prefixed(std::string_view tag) { return has_prefix(tag, "BIMESLUC"); }

bool is_bare(std::string_view tag) { return tag.size() == 1 && tag.find_first_of("BIMESLU") == 0; }

void TagCensus::add(std::string_view tag) {
  ++(tag == "O" ? outside : is_prefixed(tag) ? prefixed : is_bare(tag) ? bare : other);
}

TagStyle TagCensus::style() const {
  return prefixed > 0 ? TagStyle::prefixed : other > 0 ? TagStyle::unprefixed : TagStyle::bare;
}

TagStyle style_of(const std::vector<std::string>& tags) {
  TagCensus census;
  for (const std::string& tag : tags) census.add(tag);
  return census.style();
}

std::string full_tag(std::string_view tag, TagStyle style) {
  std::string full(tag);
  if (style == TagStyle::bare && is_bare(tag)) full += "-Entity";
  if (style == TagStyle::unprefixed && tag != "O" && !tag.empty()) {
    if (tag.size() > 2 && tag[1] == '_' && is_bare(tag.substr(0, 1))) {
      full[1] = '-';  // B_LOC
    } else {
      full.insert(0, "I-");
    }
  }
  check_tag(full);
  return full;
}

bool lists_alternatives(std::string_view tag) {
  const std::size_t mark = tag.find_last_of(",|");
  return mark != tag.npos && (tag.substr(mark + 1) == "O" || is_prefixed(tag.substr(mark + 1)));
}

std::vector<std::string> strict_iob2(std::vector<std::string> tags) {
  for (std::size_t i = 0; i < tags.size(); ++i) {
    if (tags[i] != "O" && !has_prefix(tags[i], "BI"))
      throw InputError(std::format("strict IOB2 has only O, B- and I-, not {}", excerpt(tags[i])));
    if (tags[i][0] == 'I' && (i == 0 || tags[i - 1].substr(1) != tags[i].substr(1))) tags[i] = "O";
  }
  return tags;
}

void check_tag(std::string_view tag) {
  if (tag == "O" || is_prefixed(tag)) return;
  throw InputError(std::format(
      "unknown tag {}: expected O, or a label behind B-, I-, M-, E-, S-, L-, U- or C-", excerpt(tag)));
}

std::vector<Chunk> chunks_of(const std::vector<std::string>& tags) {
  std::vector<Chunk> chunks;
  bool open = false;
  for (int i = 0; i < std::ssize(tags); ++i) {
    const std::string_view tag = tags[i];
    check_tag(tag);
    if (tag != "O") {
      const std::string_view label = tag[0] == 'C' ? tag : tag.substr(2);  // C-X is short for I-C-X
      if (!open || !has_prefix(tag, "IMELC") || chunks.back().label != label) {
        chunks.push_back({std::string(label), {{i, i}}});
      }
      chunks.back().pieces[0].end = i + 1;
    }
    open = has_prefix(tag, "BIMC");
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
