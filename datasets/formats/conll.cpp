#include "datasets/formats/conll.h"

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

#include "datasets/formats/columns.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/token_text.h"
#include "datasets/io/input_error.h"
#include "datasets/iob.h"
#include "datasets/sentences.h"

namespace kdlab {
namespace {

constexpr std::size_t unbroken_tokens = 250;  // so many without a blank line are taken for running text

struct ConllBlock {
  std::size_t line = 0;
  int document = 0;  // the number of -DOCSTART- lines before it
  std::vector<std::string_view> tokens;
  std::vector<std::vector<std::string>> tags;  // by tag column, then token
};

/// Hands over a file's sentences, without the lines that are reported.
class ConllParser {
 public:
  ConllParser(const Columns& columns, const ReadOptions& options, std::string_view file, Problems& problems)
      : columns_(columns), options_(options), file_(file), problems_(problems) {}

  void each_block(std::string_view text, const std::function<void(ConllBlock&)>& visit) {
    const auto close = [&] {
      if (!block_.tokens.empty()) visit(block_);
      block_.tokens.clear();
      block_.tags.assign(columns_.tags.size(), {});
    };
    close();
    for (std::size_t number = 1; !text.empty(); ++number) {
      const bool indented = text[0] == ' ' || text[0] == '\t';
      const std::string_view line = take_line(text);
      if (line.empty() || line.starts_with("-DOCSTART-")) {
        close();
        block_.document += line.empty() ? 0 : 1;
        continue;
      }
      std::vector<std::string_view> fields = columns_.split(line);
      if (indented && fields.size() + 1 == columns_.width && columns_.token == 0)
        fields.emplace(fields.begin());
      if (fields.empty() || (number == 1 && is_header(fields))) continue;
      if (block_.tokens.empty()) block_.line = number;
      // "#" is also a token, so a line that starts with it is a comment only if it is no valid row.
      const bool may_be_comment = line[0] == '#' && block_.tokens.empty();
      if (may_be_comment && !tags_decide() && (line.starts_with("# ") || columns_.token > 0)) continue;
      const std::string fault = add_row(fields, line, number);
      if (!fault.empty() && !may_be_comment) problems_.add(file_, number, fault);
    }
    close();
  }

 private:
  bool tags_decide() const {
    return !columns_.tags.empty() && columns_.tags[0].style != TagStyle::unprefixed;
  }

  bool is_header(const std::vector<std::string_view>& fields) const {
    static const std::set<std::string> titles{"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags"};
    return fields.size() == columns_.width && !columns_.tags.empty() &&
           titles.contains(ascii_lower(fields[columns_.tags[0].index]));
  }

  /// Returns why the line is no row; empty if it is one.
  std::string add_row(const std::vector<std::string_view>& fields, std::string_view line,
                      std::size_t number) {
    // Columns after those that are read may be left empty.
    const std::size_t used =
        std::max(columns_.token, columns_.tags.empty() ? 0 : columns_.tags.back().index) + 1;
    if (fields.size() != columns_.width && (used == columns_.width || fields.size() < used)) {
      return std::format("expected {} columns separated by {}, found {} in {}", columns_.width,
                         columns_.tabs ? "tabs" : "blanks", fields.size(), excerpt(line));
    }
    row_.clear();
    for (const auto [index, style] : columns_.tags) {
      const std::string_view tag = fields[index];
      if (lists_alternatives(tag) && line[0] != '#') {
        throw InputError(std::format("{}:{}: the tag {} lists several alternatives; give each token one",
                                     file_, number, excerpt(tag)));
      }
      const int named = whole_number(tag);
      try {
        row_.push_back(named >= 0 && named < std::ssize(options_.tag_names)
                           ? full_tag(options_.tag_names[named], style_of(options_.tag_names))
                           : full_tag(tag, style));
      } catch (const InputError& error) {
        return error.what();
      }
    }
    const std::string_view token = fields[columns_.token];
    block_.tokens.push_back(
        token.substr(line[0] == '#' ? 0 : std::min(columns_.language_prefix, token.size())));
    for (std::size_t i = 0; i < row_.size(); ++i) block_.tags[i].push_back(std::move(row_[i]));
    return "";
  }

  const Columns& columns_;
  const ReadOptions& options_;
  std::string_view file_;
  Problems& problems_;
  ConllBlock block_;
  std::vector<std::string> row_;  // the tags of the line at hand
};

bool starts_with_tag(std::string_view text) {
  std::string_view line;
  while (line.empty() && !text.empty()) line = take_line(text);
  const std::string_view field = take_field(line);
  return field.empty() || field == "O" || is_prefixed(field);
}

void note_tag_columns(const Columns& columns, Problems& problems) {
  if (columns.tags.size() < 2) return;
  std::string note = "Entities are read from columns";
  for (const TagColumn& column : columns.tags) note += std::format(" {}", column.index + 1);
  note += "; data.columns picks others";
  if (std::ranges::count(problems.notes, note) == 0) problems.notes.push_back(note);
}

}  // namespace

bool looks_like_conll(std::string_view start) {
  const Columns columns = find_columns(start, {});
  if (columns.tags.empty()) return false;
  const std::size_t index = columns.tags[0].index;
  const bool has_tabs = start.find('\t') != start.npos;
  std::size_t lines = 0, rows = 0;
  TagCensus tags;
  while (!start.empty()) {
    const std::string_view line = take_line(start);
    if (line.empty() || line[0] == '#') continue;
    ++lines;
    const std::vector<std::string_view> fields = columns.split(line);
    if (fields.size() != columns.width) continue;
    ++rows;
    tags.add(fields[index]);
  }
  // A line of prose may end in "O" or in "B-12", but hardly in both with most lines of one width.
  return rows * 5 >= lines * 4 && tags.outside > 0 && (tags.prefixed > 0 || has_tabs || tags.outside > 20);
}

Documents parse_conll(std::string_view text, std::string_view file, Problems& problems,
                      const ReadOptions& options) {
  Columns columns = find_columns(text, options);
  if (text.starts_with("#FORMAT=WebAnno") || (columns.tags.empty() && !options.text_only))
    throw InputError(unknown_format(file) +
                     ". No column holds tags such as O and B-LOC; data.columns names one");
  note_tag_columns(columns, problems);
  const bool marked = text.find("-DOCSTART-") != text.npos;
  Documents documents;
  int current = -1;
  ConllParser(columns, options, file, problems).each_block(text, [&](ConllBlock& block) {
    if (std::exchange(current, block.document) != block.document || !marked)
      documents.push_back({.file = std::string(file), .line = block.line});
    Document& document = documents.back();
    const std::vector<Span> tokens = append_tokens(document, block.tokens, block.line);
    const std::size_t first = document.entities.size();
    for (const auto& tags : block.tags) add_tagged_entities(document, tokens, tags, first);
  });
  std::erase_if(documents, [](const Document& document) { return document.sentences.empty(); });
  const bool unbroken =
      (marked || documents.size() == 1) &&
      std::ranges::all_of(documents, [](const Document& d) { return d.sentences.size() == 1; }) &&
      std::ranges::any_of(documents, [](const Document& d) { return d.tokens.size() > unbroken_tokens; });
  for (Document& document : documents) {
    if (unbroken) document.sentences.clear();
  }
  return documents;
}

std::vector<TagPair> parse_conll_predictions(std::string_view text, std::string_view file,
                                             Problems& problems) {
  Columns columns = find_columns(text, {});
  if (columns.width < 2 || (columns.width == 2 && !starts_with_tag(text))) {
    throw InputError(
        std::format("{} has no two columns of tags. For tags in separate files, give --gold FILE "
                    "--predicted FILE",
                    file));
  }
  columns = {columns.tabs, columns.width, 0, {{columns.width - 2}, {columns.width - 1}}};
  std::vector<TagPair> sentences;
  const ReadOptions none;
  ConllParser(columns, none, file, problems).each_block(text, [&](ConllBlock& block) {
    sentences.push_back({std::move(block.tags[0]), std::move(block.tags[1])});
  });
  return sentences;
}

std::string to_conll(const Documents& documents, Problems& losses) {
  const bool marks_documents = documents.size() > 1 && std::ranges::any_of(documents, [](const Document& d) {
                                 return d.sentences.size() > 1;
                               });
  std::string lines;
  for (const Document& document : documents) {
    if (marks_documents) lines += "-DOCSTART-\tO\n\n";
    losses.count("Relations left out", document.relations.size());
    for (const Document& sentence : split_sentences(with_whole_entities(document))) {
      const std::vector<Word> tokens = tokens_of(sentence);
      const IobTags iob = to_iob(sentence.entities, tokens);
      losses.count("Entities that IOB tags cannot hold exactly", iob.left_out);
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::string token = join_spans({tokens[i].span}, sentence.text);
        std::ranges::replace(token, '\t', ' ');
        lines += token + '\t' + iob.tags[i] + '\n';
      }
      lines += '\n';
    }
  }
  return lines;
}

}  // namespace kdlab
