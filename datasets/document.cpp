#include "datasets/document.h"

#include <algorithm>
#include <iterator>

namespace kdlab {
namespace {

/// The sentence with its tokens, and without annotations.
Document bare_sentence(const Document& document, const Sentence& sentence) {
  const auto [start, end] = sentence.span;
  Document part{.text = std::u32string(slice(document.text, sentence.span)),
                .sentences = {{{0, end - start}, sentence.line}},
                .name = document.name,
                .language = document.language,
                .source = document.source,
                .file = document.file,
                .line = sentence.line,
                .symmetric = document.symmetric};
  for (auto token = std::ranges::lower_bound(document.tokens, start, {}, &Span::start);
       token != document.tokens.end() && token->end <= end; ++token) {
    part.tokens.push_back({token->start - start, token->end - start});
  }
  return part;
}

bool is_one_sentence(const Document& document) {
  return document.sentences.empty() ||
         document.sentences[0].span == Span{0, static_cast<int>(document.text.size())};
}

}  // namespace

int sentence_count(const Document& document) { return std::max<int>(1, std::ssize(document.sentences)); }

int sentence_of(const Entity& entity, const Document& document) {
  if (document.sentences.size() < 2) return 0;
  const auto holder =
      std::ranges::upper_bound(document.sentences, solid_hull(entity.spans, document.text).start, {},
                               [](const Sentence& sentence) { return sentence.span.end; });
  return std::min<int>(holder - document.sentences.begin(), sentence_count(document) - 1);
}

bool is_cut(const Entity& entity, const Document& document) {
  return !document.sentences.empty() && solid_hull(entity.spans, document.text).end >
                                            document.sentences[sentence_of(entity, document)].span.end;
}

bool is_within_sentence(const Relation& relation, const Document& document) {
  return !relation.leaves_document() && sentence_of(document.entities.at(relation.head), document) ==
                                            sentence_of(document.entities.at(relation.tail), document);
}

std::size_t line_at(const Document& document, int offset) {
  Sentence from{{0, 0}, document.line};
  for (const Sentence& sentence : document.sentences) {
    if (sentence.span.start <= offset) from = sentence;
  }
  return from.line + std::ranges::count(slice(document.text, {from.span.start, offset}), U'\n');
}

std::vector<EntityPosition> entity_positions(const Document& document) {
  std::vector<int> sizes(sentence_count(document));
  std::vector<EntityPosition> positions;
  positions.reserve(document.entities.size());
  for (const Entity& entity : document.entities) {
    const int sentence = sentence_of(entity, document);
    positions.push_back({sentence, sizes[sentence]++});
  }
  return positions;
}

Documents split_sentences(const Document& document) {
  if (is_one_sentence(document)) return {document};
  Documents parts;
  parts.reserve(document.sentences.size());
  for (const Sentence& sentence : document.sentences) parts.push_back(bare_sentence(document, sentence));

  const std::vector<EntityPosition> positions = entity_positions(document);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const int home = positions[i].sentence;
    Entity entity = shifted(document.entities[i], -document.sentences[home].span.start);
    if (!is_cut(document.entities[i], document)) {
      for (Span& span : entity.spans) span = clamp_span(span, parts[home].text);
    }
    parts[home].entities.push_back(std::move(entity));
  }
  for (Relation relation : document.relations) {
    const int home = relation.head == Relation::elsewhere ? 0 : positions[relation.head].sentence;
    for (int* end : {&relation.head, &relation.tail}) {
      const bool here = *end != Relation::elsewhere && positions[*end].sentence == home;
      *end = here ? positions[*end].index : Relation::elsewhere;
    }
    parts[home].relations.push_back(std::move(relation));
  }
  return parts;
}

Documents split_sentences(const Documents& documents) {
  Documents all;
  for (const Document& document : documents)
    std::ranges::move(split_sentences(document), std::back_inserter(all));
  return all;
}

void annotate_sentences(Documents& documents, const std::function<void(Documents&)>& annotate) {
  Documents parts = split_sentences(documents);
  annotate(parts);
  auto part = parts.begin();
  for (Document& document : documents) {
    document.entities.clear();
    document.relations.clear();
    for (int i = 0; i < sentence_count(document); ++i, ++part) {
      const int start = document.sentences.empty() ? 0 : document.sentences[i].span.start;
      const int first = std::ssize(document.entities);
      for (Entity& entity : part->entities) document.entities.push_back(shifted(std::move(entity), start));
      for (Relation& r : part->relations) {
        if (r.leaves_document()) continue;
        document.relations.push_back({std::move(r.label), first + r.head, first + r.tail, r.confidence});
      }
    }
  }
}

Entity shifted(Entity entity, int distance) {
  for (Span& span : entity.spans) span = {span.start + distance, span.end + distance};
  return entity;
}

std::string text_of(const Entity& entity, const Document& document) {
  return join_spans(entity.spans, document.text);
}

Document with_solid_spans(Document document) {
  for (Entity& entity : document.entities) {
    if (auto solid = solid_spans(entity.spans, document.text); !solid.empty())
      entity.spans = std::move(solid);
  }
  return document;
}

}  // namespace kdlab
