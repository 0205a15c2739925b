// SpERT's JSON: a record per sentence. Entities count tokens, end exclusive, and relations count entities.

#include <format>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/token_text.h"
#include "datasets/io/input_error.h"

namespace kdlab::spert {

using namespace json_records;
using Written = nlohmann::ordered_json;

bool claims(const Json& record) {
  if (!first_item(record, {"tokens"}).is_string()) return false;
  if (record.contains("text") && !record.contains("orig_id")) return false;
  return first_item(record, {"entities"}).contains("start") || record.contains("relations");
}

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  return record_documents(text, file, problems, [&](const Json& record, Document& document) {
    const auto tokens = append_tokens(document, strings_from(record.at("tokens")), document.line);
    if (options.text_only) return;
    if (first_key(record, {"entities"}) == nullptr) refuse_other_annotations(record, {});
    for (const Json& item : list_at(record, {"entities"})) {
      const Span range{index_from(value_at(item, {"start"})), index_from(value_at(item, {"end"}))};
      document.entities.push_back(
          entity_over_tokens(name_from(value_at(item, {"type", "label"})), range, tokens, document.text));
    }
    for (const Json& item : list_at(record, {"relations"})) {
      const int head = index_from(value_at(item, {"head"})), tail = index_from(value_at(item, {"tail"}));
      if (std::max(head, tail) >= std::ssize(document.entities)) {
        throw InputError(std::format("expected a relation between two of the {} entities, found {} and {}",
                                     document.entities.size(), head, tail));
      }
      document.relations.push_back({name_from(value_at(item, {"type", "label"})), head, tail});
    }
  });
}

std::string write(const Documents& documents, Problems& losses) {
  std::vector<std::string> records;
  for (const Document& document : documents) {
    for (const TokenSentence& sentence : token_sentences(document, losses)) {
      Written entities = Written::array(), relations = Written::array();
      for (const auto& [label, range] : sentence.entities)
        entities.push_back({{"type", label}, {"start", range.start}, {"end", range.end}});
      for (const Relation& r : sentence.relations)
        relations.push_back({{"type", r.label}, {"head", r.head}, {"tail", r.tail}});
      records.push_back(json_line({{"tokens", sentence.tokens},
                                   {"entities", std::move(entities)},
                                   {"relations", std::move(relations)},
                                   {"orig_id", records.size()}}));
    }
  }
  return json_list(records);
}

std::string types(const std::vector<const Documents*>& splits, const Labels& symmetric) {
  Written all{{"entities", Written::object()}, {"relations", Written::object()}};
  for (const Documents* split : splits) {
    for (const Document& document : *split) {
      for (const Entity& e : document.entities)
        all["entities"][e.label] = {{"short", e.label}, {"verbose", e.label}};
      for (const Relation& r : document.relations) {
        const bool undirected =
            r.label == same_as || symmetric.contains(r.label) || document.symmetric.contains(r.label);
        all["relations"][r.label] = {{"short", r.label}, {"verbose", r.label}, {"symmetric", undirected}};
      }
    }
  }
  return json_line(all) + '\n';
}

}  // namespace kdlab::spert
