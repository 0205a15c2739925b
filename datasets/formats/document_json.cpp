#include "datasets/formats/document_json.h"

#include <cmath>
#include <format>

#include "datasets/formats/json_records.h"
#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

std::vector<Span> spans_within(const json_records::Json& list, const std::u32string& text) {
  using json_records::index_from;
  std::vector<Span> spans;
  for (const auto& pair : list) {
    const Span span{index_from(pair.at(0)), index_from(pair.at(1))};
    if (span.start < 0 || span.end <= span.start || span.end > std::ssize(text))
      throw InputError(std::format("the span {} to {} does not lie within the text", span.start, span.end));
    spans.push_back(span);
  }
  return spans;
}

nlohmann::ordered_json span_pairs(const std::vector<Span>& spans) {
  auto pairs = nlohmann::ordered_json::array();
  for (const Span span : spans) pairs.push_back({span.start, span.end});
  return pairs;
}

double four_decimals(double confidence) { return std::round(confidence * 1e4) / 1e4; }

}  // namespace

ParsedDocument parse_document_json(std::string_view line, const std::string& name) {
  using namespace json_records;
  ParsedDocument parsed{{.name = name, .file = name}};
  Document& document = parsed.document;
  int records = 0;
  Problems problems;
  each_record(line, name, problems, [&](const Json& record, std::size_t) {
    if (++records > 1) return false;
    const auto& text = record.at("text").get_ref<const std::string&>();
    if (text.find('\0') != std::string::npos) throw InputError("the text holds a NUL character");
    document.text = decode_utf8(text);
    parsed.gives_entities = record.contains("entities");
    for (const Span span : spans_within(list_at(record, {"sentences"}), document.text))
      document.sentences.push_back({span});
    for (const Json& entity : list_at(record, {"entities"})) {
      document.entities.push_back({name_from(value_at(entity, {"label"})),
                                   spans_within(value_at(entity, {"spans"}), document.text), "",
                                   entity.value("confidence", 1.0F)});
      if (solid_spans(document.entities.back().spans, document.text).empty())
        throw InputError("an entity's spans must cover some text");
    }
    for (const Json& relation : list_at(record, {"relations"})) {
      const int head = index_from(relation.at("head")), tail = index_from(relation.at("tail"));
      if (std::min(head, tail) < 0 || std::max(head, tail) >= std::ssize(document.entities))
        throw InputError("a relation's head and tail must be indices of entities");
      document.relations.push_back(
          {name_from(value_at(relation, {"label"})), head, tail, relation.value("confidence", 1.0F)});
    }
    return true;
  });
  problems.throw_if_any();
  if (records != 1) throw InputError(name + ": expected one JSON object");
  return parsed;
}

std::string document_json(const Document& document) {
  using Ordered = nlohmann::ordered_json;
  std::vector<Span> sentences;
  sentences.reserve(document.sentences.size());
  for (const Sentence& sentence : document.sentences) sentences.push_back(sentence.span);
  Ordered line{{"text", encode_utf8(document.text)},
               {"sentences", span_pairs(sentences)},
               {"entities", Ordered::array()},
               {"relations", Ordered::array()}};
  for (const Entity& entity : document.entities) {
    line["entities"].push_back({{"label", entity.label},
                                {"text", text_of(entity, document)},
                                {"spans", span_pairs(entity.spans)},
                                {"confidence", four_decimals(entity.confidence)}});
  }
  for (const Relation& r : document.relations) {
    line["relations"].push_back({{"label", r.label},
                                 {"head", r.head},
                                 {"tail", r.tail},
                                 {"confidence", four_decimals(r.confidence)}});
  }
  return line.dump();
}

}  // namespace kdlab
