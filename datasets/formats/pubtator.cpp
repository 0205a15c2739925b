#include "datasets/formats/pubtator.h"

#include <format>

#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

/// The 't' or 'a' of a line of text; 0 for any other line.
char passage_kind(std::string_view line) {
  const std::size_t bar = line.find_first_of("|\t ");
  if (bar == line.npos || bar == 0) return 0;
  return line.substr(bar).starts_with("|t|") ? 't' : line.substr(bar).starts_with("|a|") ? 'a' : 0;
}

void read_pubtator_annotation(std::string_view line, Documents& documents, Problems& problems) {
  const std::vector<std::string_view> fields = split_at_tabs(line);
  if (documents.empty() || fields[0] != documents.back().name || fields.size() < 4)
    throw InputError("expected a title, or an annotation of the article above, found " + excerpt(line));
  const Span span{whole_number(fields[1]), whole_number(fields[2])};
  if (span.start < 0) return problems.count("Relations between concept ids, not read");
  if (fields.size() < 5 || fields[4].empty()) throw InputError("expected a label, found " + excerpt(line));
  Document& document = documents.back();
  document.entities.push_back(entity_at(std::string(fields[4]), span, document.text, fields[3]));
}

}  // namespace

bool looks_like_pubtator(std::string_view start) {
  std::string_view line;
  while (line.empty() && !start.empty()) line = take_line(start);
  return passage_kind(line) == 't';
}

Documents parse_pubtator(std::string_view text, std::string_view file, Problems& problems) {
  Documents documents;
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view rest = text, line = take_line(text);
    const char kind = passage_kind(line);
    if (kind == 0) {
      try {
        if (!line.empty()) read_pubtator_annotation(line, documents, problems);
      } catch (const InputError& error) {
        problems.add(file, number, error.what());
      }
      continue;
    }
    const std::string id(line.substr(0, line.find('|')));
    if (kind == 't' || documents.empty() || documents.back().name != id)
      documents.push_back({.name = id, .file = std::string(file), .line = number});
    // The offsets count the spaces at the end of a title, which take_line() drops.
    std::string_view passage = rest.substr(line.data() - rest.data() + id.size() + 3);
    passage = passage.substr(0, passage.find_first_of("\r\n"));
    documents.back().text += decode_utf8(passage) + U'\n';
  }
  return documents;
}

}  // namespace kdlab
