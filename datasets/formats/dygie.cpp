// The JSON lines of DyGIE++ and PURE: a record per document, with a list of tokens, of entities and of
// relations for each sentence. Indices count tokens through the document, end inclusive.

#include <format>
#include <map>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/token_text.h"
#include "datasets/io/input_error.h"

namespace kdlab::dygie {
namespace {

using namespace json_records;
using Written = nlohmann::ordered_json;

Span range_at(const Json& item, std::size_t first) {
  return {index_from(item.at(first)), index_from(item.at(first + 1)) + 1};
}

void add_annotations(const Json& record, const std::vector<Span>& tokens, Document& document) {
  // A system's output keeps the gold beside its own annotations, and the two must not be mixed.
  const bool predicted = record.contains("predicted_ner");
  std::map<Span, int> by_range;
  for (const Json& sentence : list_at(record, {predicted ? "predicted_ner" : "ner"})) {
    for (const Json& item : sentence) {
      by_range.emplace(range_at(item, 0), document.entities.size());
      document.entities.push_back(
          entity_over_tokens(name_from(item.at(2)), range_at(item, 0), tokens, document.text));
    }
  }
  const bool relations_predicted = predicted || record.contains("predicted_relations");
  for (const Json& sentence : list_at(record, {relations_predicted ? "predicted_relations" : "relations"})) {
    for (const Json& item : sentence) {
      const auto head = by_range.find(range_at(item, 0)), tail = by_range.find(range_at(item, 2));
      if (head == by_range.end() || tail == by_range.end())
        throw InputError("expected a relation between two entities, found " + excerpt(item.dump()));
      document.relations.push_back({name_from(item.at(4)), head->second, tail->second});
    }
  }
}

}  // namespace

bool claims(const Json& record) { return first_item(record, {"sentences"}).is_array(); }

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  return record_documents(text, file, problems, [&](const Json& record, Document& document) {
    std::vector<Span> tokens;
    for (const Json& sentence : record.at("sentences"))
      std::ranges::copy(append_tokens(document, strings_from(sentence), document.line),
                        std::back_inserter(tokens));
    if (const auto name = record.find("doc_key"); name != record.end())
      document.name = name->is_string() ? name->get<std::string>() : name->dump();
    if (options.text_only) return;
    if (first_key(record, {"ner", "predicted_ner"}) == nullptr) refuse_other_annotations(record, {});
    add_annotations(record, tokens, document);
    if (record.contains("predicted_ner"))
      problems.count("Documents read for their predicted_ner, not their ner");
    problems.count("Coreference clusters not read", list_at(record, {"clusters"}).size());
    for (const Json& events : list_at(record, {"events"})) problems.count("Events not read", events.size());
  });
}

std::string write(const Documents& documents, Problems& losses) {
  std::string lines;
  for (const Document& document : documents) {
    Written tokens = Written::array(), entities = Written::array(), relations = Written::array();
    for (int before = 0; const TokenSentence& sentence : token_sentences(document, losses)) {
      tokens.emplace_back(sentence.tokens);
      entities.push_back(Written::array());
      relations.push_back(Written::array());
      for (const auto& [label, range] : sentence.entities)
        entities.back().push_back({before + range.start, before + range.end - 1, label});
      for (const Relation& r : sentence.relations) {
        const Span head = sentence.entities[r.head].second, tail = sentence.entities[r.tail].second;
        relations.back().push_back({before + head.start, before + head.end - 1, before + tail.start,
                                    before + tail.end - 1, r.label});
      }
      before += std::ssize(sentence.tokens);
    }
    lines += json_line({{"doc_key", document.name},
                        {"dataset", "kdlab"},
                        {"sentences", std::move(tokens)},
                        {"ner", std::move(entities)},
                        {"relations", std::move(relations)}}) +
             '\n';
  }
  return lines;
}

}  // namespace kdlab::dygie
