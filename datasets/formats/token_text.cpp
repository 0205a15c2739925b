#include "datasets/formats/token_text.h"

#include <algorithm>
#include <format>

#include "datasets/io/input_error.h"
#include "datasets/sentences.h"
#include "datasets/tags.h"

namespace kdlab {

std::vector<Span> append_tokens(Document& document, const std::vector<std::string_view>& tokens,
                                std::size_t line) {
  std::u32string& text = document.text;
  const int before = std::ssize(text);
  if (before == 0) document.tokens.reserve(tokens.size());
  std::vector<Span> spans;
  spans.reserve(tokens.size());
  for (const std::string_view token : tokens) {
    if (!token.empty() && !text.empty()) text += std::ssize(text) == before ? U'\n' : U' ';
    const int start = std::ssize(text);
    text += decode_utf8(token);
    // A token may be a kind of white space that separates no columns, such as a no-break space.
    const Span solid = spans.emplace_back(trim({start, static_cast<int>(text.size())}, text));
    if (solid.start < solid.end) document.tokens.push_back(solid);
  }
  const Span sentence = trim({before, static_cast<int>(text.size())}, text);
  if (sentence.start < sentence.end) document.sentences.push_back({sentence, line});
  if (before == 0) text.shrink_to_fit();
  return spans;
}

void add_tagged_entities(Document& document, const std::vector<Span>& tokens,
                         const std::vector<std::string>& tags, std::size_t first_entity) {
  std::set<Chunk> known;
  for (std::size_t i = first_entity; i < document.entities.size(); ++i)
    known.insert({document.entities[i].label, document.entities[i].spans});
  for (Chunk& chunk : join_continuations(chunks_of(tags))) {
    for (Span& piece : chunk.pieces) piece = {tokens[piece.start].start, tokens[piece.end - 1].end};
    chunk.pieces = contiguous_spans(std::move(chunk.pieces), document.text);
    if (!chunk.pieces.empty() && !known.contains(chunk))
      document.entities.push_back({std::move(chunk.label), std::move(chunk.pieces)});
  }
}

Entity entity_over_tokens(std::string label, Span range, const std::vector<Span>& tokens,
                          std::u32string_view text) {
  if (range.start < range.end && range.end <= std::ssize(tokens)) {
    const Span span = trim({tokens[range.start].start, tokens[range.end - 1].end}, text);
    if (span.start < span.end) return {std::move(label), {span}};
  }
  throw InputError(std::format("expected an entity over some of the {} tokens, found {} from {} to before {}",
                               tokens.size(), excerpt(label), range.start, range.end));
}

std::vector<TokenSentence> token_sentences(const Document& document, Problems& losses) {
  std::vector<TokenSentence> sentences;
  for (const Document& sentence : split_sentences(with_whole_entities(document))) {
    TokenSentence& written = sentences.emplace_back();
    const std::vector<Word> tokens = tokens_of(sentence);
    for (const Word& token : tokens) written.tokens.push_back(encode_utf8(slice(sentence.text, token.span)));
    std::vector<int> kept;  // each entity's new index
    for (const Entity& entity : sentence.entities) {
      const std::vector<int> covered = words_of(entity, tokens);
      kept.push_back(covered.empty() ? Relation::elsewhere : std::ssize(written.entities));
      if (covered.empty()) {
        losses.count("Entities outside every token, left out");
        continue;
      }
      written.entities.emplace_back(entity.label, Span{covered.front(), covered.back() + 1});
      const Entity whole = entity_over("", tokens, covered.front(), covered.back());
      if (solid_spans(whole.spans, sentence.text) != solid_spans(entity.spans, sentence.text))
        losses.count("Entities widened to a range of whole tokens");
    }
    for (const Relation& r : sentence.relations) {
      if (r.leaves_document() || kept[r.head] < 0 || kept[r.tail] < 0) {
        losses.count("Relations across sentences left out");
      } else {
        written.relations.push_back({r.label, kept[r.head], kept[r.tail], r.confidence});
      }
    }
  }
  return sentences;
}

}  // namespace kdlab
