#include <algorithm>
#include <format>

#include "datasets/formats/brat_labels.h"
#include "datasets/formats/standoff.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

std::vector<Span> fragments_per_line(const std::vector<Span>& spans, std::u32string_view text) {
  std::vector<Span> fragments;
  for (auto [start, end] : spans) {
    bool broken = false;
    for (int i = std::max(start, 0); i < std::min<int>(end, text.size()); ++i) {
      if (!is_line_break(text[i])) continue;
      if (start < i) fragments.push_back({start, i});
      start = i + 1;
      broken = true;
    }
    if (start < end || !broken) fragments.push_back({start, end});
  }
  return fragments.empty() ? spans : fragments;
}

}  // namespace

std::string StandoffWriter::lines(const Document& document, std::int64_t offset) {
  const std::u32string& text = document.text;
  std::string out;
  const auto end = std::back_inserter(out);
  std::vector<std::string> ids;
  for (const Entity& entity : document.entities) {
    ids.push_back(keep_ids_ ? entity.id : std::format("T{}", ++entities_));
    std::format_to(end, "{}\t{}", ids.back(), to_brat_label(entity.label));
    const std::vector<Span> fragments = fragments_per_line(entity.spans, text);
    for (char separator = ' '; const Span fragment : fragments) {
      std::format_to(end, "{}{} {}", separator, offset + fragment.start, offset + fragment.end);
      separator = ';';
    }
    std::format_to(end, "\t{}\n", join_spans(fragments, text));
  }
  for (const Relation& relation : document.relations) {
    if (relation.leaves_document()) continue;
    const std::string &head = ids.at(relation.head), &tail = ids.at(relation.tail);
    const std::string label = to_brat_label(relation.label);
    if (relation.label == same_as || document.symmetric.contains(relation.label)) {
      std::format_to(end, "*\t{} {} {}\n", label, head, tail);
    } else {
      std::format_to(end, "R{}\t{} Arg1:{} Arg2:{}\n", ++relations_, label, head, tail);
    }
  }
  return out;
}

}  // namespace kdlab
