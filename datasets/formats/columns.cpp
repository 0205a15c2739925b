#include "datasets/formats/columns.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

/// Whether the line may be something other than a token, and so says nothing about the columns.
bool may_be_markup(std::string_view line) { return line.starts_with('#') || line.starts_with("-DOCSTART-"); }

/// Blanks separate the columns, unless tabs alone give more lines one width.
Columns find_separator(std::string_view text) {
  std::map<std::size_t, std::ptrdiff_t> by_blanks{{2, 0}}, by_tabs{{2, 0}};  // lines by their width
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.empty() || may_be_markup(line)) continue;
    if (const auto tabs = std::ranges::count(line, '\t'); tabs > 0) by_tabs[tabs + 1] += 2;
    std::size_t width = 0;
    while (!take_field(line).empty()) ++width;
    by_blanks[width] += width > 1 ? 2 : 1;  // a lone field may be a tag without its token
  }
  const auto commonest = [](const auto& lines) {
    return *std::ranges::max_element(lines, {}, [](const auto& entry) { return entry.second; });
  };
  const auto blanks = commonest(by_blanks), tabs = commonest(by_tabs);
  return tabs.second > blanks.second ? Columns{true, tabs.first} : Columns{false, blanks.first};
}

/// Whether the tag is one of a syntactic chunk, as in CoNLL-2003's third column.
bool is_phrase_tag(std::string_view tag) {
  static const std::set<std::string_view> phrases{"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "NC", "VC", "PC"};
  return is_prefixed(tag) && phrases.contains(tag.substr(2));
}

/// Such as "en:"; empty if the token has none.
std::string_view language_prefix_of(std::string_view token) {
  const std::size_t end = token.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return end >= 2 && end < token.size() && token[end] == ':' ? token.substr(0, end + 1) : "";
}

/// -1 if it is none. pandas writes "1.0" in a column that has empty rows.
int token_number(std::string_view field) {
  if (field.ends_with(".0")) field.remove_suffix(2);
  return whole_number(field);
}

struct ColumnSurvey {
  std::vector<TagCensus> tags;       // by column
  std::vector<std::size_t> phrases;  // how many of those are phrase tags
  std::size_t rows = 0;
  std::size_t counting = 0;  // rows whose first field is 0, 1, or one more than the last row's
  std::string_view prefix;

  bool is_numbered() const { return counting * 3 > rows * 2; }
  bool mostly_tags(std::size_t i) const { return tags[i].other * 2 < rows; }
  bool holds_phrases(std::size_t i) const { return phrases[i] * 2 > tags[i].prefixed; }
};

ColumnSurvey survey_columns(std::string_view text, const Columns& columns) {
  ColumnSurvey survey{std::vector<TagCensus>(columns.width), std::vector<std::size_t>(columns.width)};
  for (int number = -1; !text.empty();) {
    const std::string_view line = take_line(text);
    if (line.empty() || may_be_markup(line)) continue;
    const std::vector<std::string_view> fields = columns.split(line);
    if (fields.size() != columns.width) continue;
    const int last = std::exchange(number, token_number(fields[0]));
    if (number >= 0 && (number <= 1 || number - 1 == last)) ++survey.counting;
    if (survey.rows++ == 0) survey.prefix = language_prefix_of(fields[0]);
    if (!fields[0].starts_with(survey.prefix)) survey.prefix = "";
    for (std::size_t i = 0; i < fields.size(); ++i) {
      survey.tags[i].add(fields[i]);
      survey.phrases[i] += is_phrase_tag(fields[i]) ? 1 : 0;
    }
  }
  return survey;
}

std::vector<std::size_t> entity_columns(const ColumnSurvey& survey, std::size_t width) {
  std::vector<std::size_t> found;
  for (std::size_t i = 1; i < width; ++i) {
    if (survey.mostly_tags(i)) found.push_back(i);
  }
  if (!std::ranges::all_of(found, [&](std::size_t i) { return survey.holds_phrases(i); }))
    std::erase_if(found, [&](std::size_t i) { return survey.holds_phrases(i); });
  if (!found.empty()) {
    // Beside the main column, one without labels marks something else, such as the ends of words.
    const std::size_t last = found.back();
    const auto is_labelled = [&](std::size_t i) { return survey.tags[i].prefixed > 0; };
    const bool any_labelled = std::ranges::any_of(found, is_labelled);
    std::erase_if(found, [&](std::size_t i) { return any_labelled ? !is_labelled(i) : i != last; });
    return found;
  }
  if (survey.rows == 0) return {width - 1};
  if (width > 1 && survey.mostly_tags(0)) return {0};
  for (std::size_t i = width - 1; i > 0; --i) {
    if (survey.tags[i].outside + survey.tags[i].prefixed > 0) return {i};
  }
  return {};
}

void name_columns(Columns& columns, const std::vector<std::string>& names) {
  const auto count = [&](const char* name) { return std::ranges::count(names, name); };
  if (count("token") != 1 || count("tag") == 0 || 1 + count("tag") + count("-") != std::ssize(names))
    throw InputError(R"(columns must be one "token", one "tag" or more, and "-" for each other column)");
  columns.width = std::max(columns.width, names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == "token") columns.token = i;
    if (names[i] == "tag") columns.tags.push_back({i});
  }
}

}  // namespace

std::vector<std::string_view> Columns::split(std::string_view line) const {
  std::vector<std::string_view> fields = tabs ? split_at_tabs(line) : split_fields(line);
  if (fields.size() != 10 || fields[0].find_first_of("0123456789") != 0) return fields;
  // CoNLL-U's rows "3-4" and "3.1" are not among its words.
  if (fields[0].find_first_of("-.") != std::string_view::npos && fields[6] == "_") return {};
  for (const std::string_view feature : {"name=", "NER=", "NE=", "ner="}) {
    if (const std::size_t at = fields[9].find(feature); at != std::string_view::npos) {
      fields[9] = fields[9].substr(at + feature.size());
      fields[9] = fields[9].substr(0, fields[9].find('|'));
    }
  }
  return fields;
}

Columns find_columns(std::string_view text, const ReadOptions& options) {
  Columns columns = find_separator(text);
  if (!options.columns.empty()) name_columns(columns, options.columns);
  const ColumnSurvey survey = survey_columns(text, columns);
  if (options.columns.empty()) {
    for (const std::size_t i : entity_columns(survey, columns.width)) columns.tags.push_back({i});
    if (columns.tags.empty() && !options.tag_names.empty() && columns.width > 1)
      columns.tags.push_back({columns.width - 1});
    const std::size_t first_tag = columns.tags.empty() ? columns.width : columns.tags[0].index;
    if (first_tag == 0 || (survey.is_numbered() && first_tag > 1)) columns.token = 1;
  }
  for (TagColumn& column : columns.tags) {
    if (survey.rows > 0) column.style = survey.tags[column.index].style();
  }
  if (columns.token == 0 && survey.rows > 1) columns.language_prefix = survey.prefix.size();
  return columns;
}

}  // namespace kdlab
