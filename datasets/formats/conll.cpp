#include "datasets/formats/conll.h"

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "datasets/iob.h"
#include "datasets/sentences.h"
#include "datasets/tags.h"

namespace kdlab {
namespace {

struct ConllBlock {
  std::size_t line = 0;
  int document = 0;                       // the number of -DOCSTART- lines before it
  std::vector<std::string_view> tokens;   // the first column
  std::vector<std::string_view> seconds;  // the second, unless it is the last
  TagPair tags;  // the last column is `predicted`, and with two tag columns the one before it is `gold`
};

/// Hands over each sentence, without the lines that are reported.
void each_conll_block(std::string_view text, bool two_tags, std::string_view file, Problems& problems,
                      const std::function<void(ConllBlock&)>& visit) {
  ConllBlock block;
  std::size_t number = 0, columns = 0;
  const auto close = [&] {
    if (!block.tokens.empty()) visit(block);
    block = {.document = block.document};
  };
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::vector<std::string_view> fields = split_fields(line);
    if (fields.empty() || fields[0] == "-DOCSTART-") {
      close();
      block.document += !fields.empty();
      continue;
    }
    try {
      if (fields.size() < 2 || (columns != 0 && fields.size() != columns)) {
        throw InputError(std::format("expected {} columns separated by blanks, found {} in {}",
                                     columns != 0 ? columns : 2 + two_tags, fields.size(), excerpt(line)));
      }
      if (two_tags) check_tag(fields[fields.size() - 2]);
      check_tag(fields.back());
    } catch (const InputError& error) {
      problems.add(file, number, error.what());
      continue;
    }
    columns = fields.size();
    if (block.tokens.empty()) block.line = number;
    block.tokens.push_back(fields[0]);
    if (columns > 2) block.seconds.push_back(fields[1]);
    if (two_tags) block.tags.gold.emplace_back(fields[columns - 2]);
    block.tags.predicted.emplace_back(fields.back());
  }
  close();
}

/// Whether the first column counts the tokens, from 0 or 1, as in GermEval.
bool is_numbered(const ConllBlock& block) {
  int number = block.tokens[0] == "0" ? 0 : 1;
  return !block.seconds.empty() &&
         std::ranges::all_of(block.tokens, [&](auto token) { return token == std::to_string(number++); });
}

void append_conll_sentence(Document& document, const ConllBlock& block) {
  std::u32string& text = document.text;
  std::vector<Span> tokens;
  for (const std::string_view token : block.tokens) {
    if (!text.empty()) text += tokens.empty() ? U'\n' : U' ';
    const int start = std::ssize(text);
    text += decode_utf8(token);
    tokens.push_back({start, static_cast<int>(text.size())});
  }
  for (const Chunk& chunk : join_continuations(chunks_of(block.tags.predicted))) {
    std::vector<Span> spans;
    for (const auto [first, end] : chunk.pieces) spans.push_back({tokens[first].start, tokens[end - 1].end});
    spans = contiguous_spans(std::move(spans), text);
    if (!spans.empty()) document.entities.push_back({chunk.label, std::move(spans)});
  }
  for (const Span token : tokens) {
    // A token may be a kind of white space that separates no columns, such as a no-break space.
    if (const Span solid = trim(token, text); solid.start < solid.end) document.tokens.push_back(solid);
  }
  const Span sentence = trim({tokens.front().start, tokens.back().end}, text);
  if (sentence.start < sentence.end) document.sentences.push_back({sentence, block.line});
}

}  // namespace

Documents parse_conll(std::string_view text, std::string_view file, Problems& problems) {
  const bool marked = text.find("-DOCSTART-") != text.npos;
  std::vector<ConllBlock> blocks;
  each_conll_block(text, false, file, problems,
                   [&](ConllBlock& block) { blocks.push_back(std::move(block)); });
  const bool numbered = std::ranges::all_of(blocks, is_numbered);
  Documents documents;
  for (int current = -1; ConllBlock& block : blocks) {
    if (numbered) block.tokens = block.seconds;
    if (std::exchange(current, block.document) != block.document || !marked)
      documents.push_back({.file = std::string(file), .line = block.line});
    append_conll_sentence(documents.back(), block);
  }
  std::erase_if(documents, [](const Document& document) { return document.sentences.empty(); });
  return documents;
}

std::vector<TagPair> parse_conll_predictions(std::string_view text, std::string_view file,
                                             Problems& problems) {
  std::vector<TagPair> sentences;
  each_conll_block(text, true, file, problems,
                   [&](ConllBlock& block) { sentences.push_back(std::move(block.tags)); });
  return sentences;
}

std::string to_conll(const Document& document, int& left_out) {
  std::string lines;
  for (const Document& sentence : split_sentences(with_whole_entities(document))) {
    const std::vector<Word> tokens = tokens_of(sentence);
    const IobTags iob = to_iob(sentence.entities, tokens);
    left_out += iob.left_out;
    for (std::size_t i = 0; i < tokens.size(); ++i)
      lines += encode_utf8(slice(sentence.text, tokens[i].span)) + '\t' + iob.tags[i] + '\n';
    lines += '\n';
  }
  return lines;
}

}  // namespace kdlab
