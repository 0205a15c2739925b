#include "datasets/formats/brat_lines.h"

#include <algorithm>
#include <format>

#include "datasets/formats/brat.h"
#include "datasets/formats/offsets.h"
#include "datasets/sentences.h"

namespace kdlab {
namespace {

/// The written offsets that lie in no chosen line, whether or not they count the text's carriage returns and
/// a byte-order mark.
std::vector<Span> unchosen_offsets(const std::vector<int>& line_ends, const std::vector<bool>& chosen,
                                   int carriage_returns) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i < line_ends.size(); ++i) {
    if (chosen.at(i)) continue;
    if (i == 0 || chosen[i - 1]) spans.push_back({i == 0 ? 0 : line_ends[i - 1] + carriage_returns});
    spans.back().end = line_ends[i] - 1;
  }
  return spans;
}

}  // namespace

Documents read_brat_lines(const std::filesystem::path& text_file, const ChooseLines& choose) {
  std::u32string text = decode_utf8(read_text(text_file));
  Document bare{text};
  drop_carriage_returns(bare);
  cut_sentences(bare, {.split = SentenceSplit::lines});
  Documents lines;
  lines.reserve(bare.sentences.size());
  std::vector<int> ends;  // where each line's break is
  for (const auto& [span, line] : bare.sentences) {
    lines.push_back({.text = std::u32string(slice(bare.text, span)), .line = line});
    ends.push_back(static_cast<int>(std::min(bare.text.find('\n', span.end), bare.text.size())));
  }
  std::vector<Span> skipped;
  if (choose)
    skipped = unchosen_offsets(ends, choose(lines), static_cast<int>(text.size() - bare.text.size()));

  Problems problems;
  Document whole = parse_brat(std::move(text), read_text(annotation_file(text_file)), text_file,
                              Reading::lenient, problems, skipped);
  drop_carriage_returns(whole);
  // An entity belongs to the line in which its first-written fragment starts; a line break to the next.
  std::vector<EntityPosition> positions;
  for (Entity& entity : whole.entities) {
    const int line = std::ranges::upper_bound(ends, entity.spans[0].start) - ends.begin();
    if (line == std::ssize(lines)) {
      problems.add(text_file.native(), lines.empty() ? 1 : lines.back().line,
                   std::format("entity {} starts after this, the last sentence", entity.id));
      continue;
    }
    positions.push_back({line, static_cast<int>(lines[line].entities.size())});
    lines[line].entities.push_back(shifted(std::move(entity), -bare.sentences[line].span.start));
  }
  for (const Document& line : lines) {
    const std::string fault = past_limits(line.text.size(), line.entities.size());
    if (!fault.empty()) problems.add(text_file.native(), line.line, fault);
  }
  problems.throw_if_any();
  for (Relation& relation : whole.relations) {
    const EntityPosition head = positions[relation.head], tail = positions[relation.tail];
    if (head.sentence == tail.sentence)
      lines[head.sentence].relations.push_back({std::move(relation.label), head.index, tail.index});
  }
  return lines;
}

}  // namespace kdlab
