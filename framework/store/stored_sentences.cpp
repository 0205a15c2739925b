#include "framework/store/stored_sentences.h"

#include <nlohmann/json.hpp>
#include <span>

#include "datasets/evaluation_set.h"

namespace kdlab {

void to_json(nlohmann::json& json, const Span& span) { json = {span.start, span.end}; }
void from_json(const nlohmann::json& json, Span& span) { span = {json.at(0), json.at(1)}; }
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entity, label, spans, id, confidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Relation, label, head, tail, confidence, tentative)

namespace {

/// The rest of a relation that leads to another sentence.
struct CrossingEnds {
  int head = Relation::elsewhere;  // among the entities of the sentence that stores it
  int tail_sentence = -1;          // within the document
  int tail = Relation::elsewhere;  // among that sentence's entities
  float confidence = 1;
  bool tentative = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CrossingEnds, head, tail_sentence, tail, confidence,
                                                tentative)

/// Version 1 of the format ends with `crossing`, so each of its sentences is a document without a name.
struct StoredSentence {
  std::string text;
  std::vector<Entity> entities;
  std::vector<Relation> relations;
  std::string source;
  std::string language;
  std::vector<std::string> crossing;  // the labels of the relations that lead from here to another sentence
  std::vector<CrossingEnds> crossing_ends;
  std::string document;
  int sentence = 0;  // within the document
  std::size_t line = 0;
  int offset = 0;  // in the document's text
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredSentence, text, entities, relations, source, language,
                                                crossing, crossing_ends, document, sentence, line, offset)

std::vector<StoredSentence> annotations_by_sentence(const Document& document) {
  std::vector<StoredSentence> stored;
  for (Document& sentence : split_sentences(document)) {
    std::erase_if(sentence.relations, std::mem_fn(&Relation::leaves_document));
    stored.push_back({.entities = std::move(sentence.entities), .relations = std::move(sentence.relations)});
  }
  const std::vector<EntityPosition> positions = entity_positions(document);
  for (const Relation& r : document.relations) {
    if (is_within_sentence(r, document)) continue;
    const EntityPosition head = r.head == Relation::elsewhere ? EntityPosition{0, r.head} : positions[r.head];
    const EntityPosition tail =
        r.tail == Relation::elsewhere ? EntityPosition{-1, r.tail} : positions[r.tail];
    stored[head.sentence].crossing.push_back(r.label);
    stored[head.sentence].crossing_ends.push_back(
        {head.index, tail.sentence, tail.index, r.confidence, r.tentative});
  }
  return stored;
}

/// The reverse, for a document that has its sentences.
void add_annotations(Document& document, std::span<StoredSentence> stored) {
  std::vector<int> firsts;  // the index of each sentence's first entity
  for (std::size_t i = 0; i < stored.size(); ++i) {
    firsts.push_back(std::ssize(document.entities));
    for (Entity& entity : stored[i].entities)
      document.entities.push_back(shifted(std::move(entity), document.sentences[i].span.start));
  }
  const auto index = [&](int sentence, int entity) {
    const bool here = sentence >= 0 && sentence < std::ssize(stored) && entity >= 0 &&
                      entity < std::ssize(stored[sentence].entities);
    return here ? firsts[sentence] + entity : Relation::elsewhere;
  };
  for (int i = 0; StoredSentence& sentence : stored) {
    for (Relation& r : sentence.relations)
      document.relations.push_back(
          {std::move(r.label), index(i, r.head), index(i, r.tail), r.confidence, r.tentative});
    sentence.crossing_ends.resize(sentence.crossing.size());
    for (int k = 0; const auto& [head, tail_sentence, tail, confidence, tentative] : sentence.crossing_ends)
      document.relations.push_back(
          {sentence.crossing[k++], index(i, head), index(tail_sentence, tail), confidence, tentative});
    ++i;
  }
}

std::string stored_json(const StoredSentence& sentence) {
  // Names come from files' names, which need not be UTF-8.
  return nlohmann::json(sentence).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<StoredSentence> parse_stored(const StoredSentences& stored) {
  std::vector<StoredSentence> sentences;
  sentences.reserve(stored.size());
  for (const std::string& json : stored)
    sentences.push_back(nlohmann::json::parse(json).get<StoredSentence>());
  return sentences;
}

void add_all_annotations(Documents& documents, std::span<StoredSentence> stored) {
  for (Document& document : documents) {
    const std::size_t count = document.sentences.size();
    if (stored.size() < count) throw std::runtime_error("the stored predictions do not fit their gold");
    add_annotations(document, stored.first(count));
    stored = stored.subspan(count);
  }
}

}  // namespace

StoredSentences store_gold(const Documents& documents) {
  StoredSentences all;
  for (const Document& document : documents) {
    const Sentence whole{{0, static_cast<int>(document.text.size())}, document.line};
    for (int i = 0; StoredSentence& stored : annotations_by_sentence(document)) {
      const Sentence& sentence = document.sentences.empty() ? whole : document.sentences[i];
      stored.text = encode_utf8(slice(document.text, sentence.span));
      stored.source = document.source;
      stored.language = document.language;
      stored.document = document.name;
      stored.sentence = i++;
      stored.line = sentence.line;
      stored.offset = sentence.span.start;
      all.push_back(stored_json(stored));
    }
  }
  return all;
}

Documents restore_gold(const StoredSentences& stored) {
  std::vector<StoredSentence> sentences = parse_stored(stored);
  Documents documents;
  for (const StoredSentence& one : sentences) {
    if (one.sentence == 0 || documents.empty())
      documents.push_back(
          {.name = one.document, .language = one.language, .source = one.source, .line = one.line});
    Document& document = documents.back();
    document.text.resize(one.offset, U' ');  // only white space lies between sentences
    document.text += decode_utf8(one.text);
    document.sentences.push_back({{one.offset, static_cast<int>(document.text.size())}, one.line});
  }
  add_all_annotations(documents, sentences);
  return documents;
}

StoredSentences store_predicted(const Documents& documents) {
  StoredSentences all;
  for (const Document& document : documents) {
    for (const StoredSentence& stored : annotations_by_sentence(document)) all.push_back(stored_json(stored));
  }
  return all;
}

Documents restore_predicted(const StoredSentences& stored, const Documents& gold) {
  Documents documents;
  documents.reserve(gold.size());
  for (const Document& document : gold) documents.push_back(as_given(document, Task::end_to_end));
  std::vector<StoredSentence> sentences = parse_stored(stored);
  add_all_annotations(documents, sentences);
  return documents;
}

}  // namespace kdlab
