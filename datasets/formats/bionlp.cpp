#include "datasets/formats/bionlp.h"

#include <algorithm>

#include "datasets/formats/brat.h"

namespace kdlab {
namespace {

std::filesystem::path bionlp_file(std::filesystem::path text_file, const char* extension) {
  return text_file.replace_extension(extension);
}

}  // namespace

bool has_bionlp_files(const std::filesystem::path& text_file) {
  return exists(bionlp_file(text_file, ".a1")) || exists(bionlp_file(text_file, ".a2"));
}

Document read_bionlp(const std::filesystem::path& text_file, Problems& problems) {
  const auto a1 = bionlp_file(text_file, ".a1"), a2 = bionlp_file(text_file, ".a2");
  const std::string given = (exists(a1) ? read_text(a1) : "") + '\n';
  const std::size_t first = problems.messages.size();
  Document document = parse_brat(decode_utf8(read_text(text_file)), given + (exists(a2) ? read_text(a2) : ""),
                                 text_file, Reading::strict, problems);
  // The two were read as one NAME.ann, so each "NAME.ann:LINE: fault" is given back to its own file.
  const std::size_t prefix = annotation_file(text_file).native().size() + 1;
  const int given_lines = std::ranges::count(given, '\n');
  const std::vector<std::string> faults(problems.messages.begin() + first, problems.messages.end());
  problems.messages.resize(first);
  for (const std::string_view fault : faults) {
    const std::size_t colon = fault.find(':', prefix);
    const int line = whole_number(fault.substr(prefix, colon - prefix));
    const bool is_given = line <= given_lines;
    problems.add((is_given ? a1 : a2).native(), is_given ? line : line - given_lines,
                 fault.substr(colon + 2));
  }
  return document;
}

}  // namespace kdlab
