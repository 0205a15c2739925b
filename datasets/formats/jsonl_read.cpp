#include <format>
#include <map>

#include "datasets/formats/json_records.h"
#include "datasets/formats/jsonl.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"
#include "datasets/sentences.h"

namespace kdlab {
namespace {

using ParsedJson = json_records::Json;

std::string json_name(const ParsedJson& object, const char* key) {
  return json_records::name_from(json_records::value_at(object, {key}));
}

const ParsedJson& json_list(const ParsedJson& object, const char* key) {
  return json_records::list_at(object, {key});
}

Entity json_entity(const ParsedJson& item, std::u32string_view text) {
  Entity entity{.label = json_name(item, "label"),
                .id = item.contains("id") ? json_name(item, "id") : "",
                .confidence = item.value("confidence", 1.0F)};
  for (const ParsedJson& span : json_list(item, "spans")) {
    const auto is_offset = [&](const ParsedJson& v) { return v.is_number_unsigned() && v <= text.size(); };
    if (!span.is_array() || span.size() != 2 || !is_offset(span[0]) || !is_offset(span[1]) ||
        span[0] > span[1]) {
      throw InputError(
          std::format("expected spans as [start, end] within the text's {} characters", text.size()));
    }
    entity.spans.push_back({span[0].get<int>(), span[1].get<int>()});
  }
  if (solid_spans(entity.spans, text).empty()) throw InputError("expected \"spans\" that cover some text");
  const std::string found = join_spans(entity.spans, text), expected = item.value("text", found);
  if (!fits_column(entity.spans, text, without_space(expected))) {
    throw InputError(std::format("expected {} at its spans, which count code points, found {}",
                                 excerpt(expected), excerpt(found)));
  }
  return entity;
}

/// Empty if the line names no document.
std::string document_name(const ParsedJson& json) {
  const auto name = json.find("document");
  if (name == json.end()) return "";
  return name->is_string() ? name->get<std::string>() : name->is_number() ? name->dump() : "";
}

/// Adds one line after another to the documents.
class JsonlReader {
 public:
  JsonlReader(std::string_view file, bool text_only) : file_(file), text_only_(text_only) {}

  /// Throws InputError or a JSON exception, having added no part of the line's annotations.
  void read(const ParsedJson& json, std::size_t line) {
    if (!json.contains("entities") && !text_only_) json_records::refuse_other_annotations(json, {});
    const std::u32string text = decode_utf8(json_records::value_at(json, {"text"}).get<std::string>());
    const Span solid = trim({0, static_cast<int>(text.size())}, text);
    const std::string fault = past_limits(solid.end - solid.start, json_list(json, "entities").size());
    if (!fault.empty()) throw InputError(fault);

    Document& document = document_of(json, line);
    const int start = document.text.empty() ? 0 : std::ssize(document.text) + 1;
    Ids ids;
    std::vector<Entity> entities;
    for (const ParsedJson& item : json_list(json, "entities")) {
      Entity entity = shifted(json_entity(item, text), -solid.start);
      for (Span& span : entity.spans) span = clamp_span(span, slice(text, solid));
      if (!entity.id.empty() && !ids.emplace(entity.id, document.entities.size() + entities.size()).second)
        throw InputError(std::format("expected a new id, found {} again", excerpt(entity.id)));
      entities.push_back(shifted(std::move(entity), start));
    }
    const std::vector<Relation> relations = read_relations(json, ids, document.symmetric);

    ids_[sentence_] = std::move(ids);
    if (solid.start == solid.end) return;
    if (start > 0) document.text += U'\n';
    document.text += slice(text, solid);
    document.sentences.push_back({{start, static_cast<int>(document.text.size())}, line});
    std::ranges::move(entities, std::back_inserter(document.entities));
    std::ranges::copy(relations, std::back_inserter(document.relations));
  }

  Documents finish() {
    std::erase_if(documents_, [](const Document& document) { return document.sentences.empty(); });
    return std::move(documents_);
  }

 private:
  using Ids = std::map<std::string, int>;  // of one sentence: each entity's index in the document

  /// A document also ends where the numbers start again, as they do between two files that were joined.
  Document& document_of(const ParsedJson& json, std::size_t line) {
    const std::string name = document_name(json);
    const bool numbered = json.contains("sentence") && json["sentence"].is_number_integer();
    const bool goes_on = !name.empty() && !documents_.empty() && documents_.back().name == name &&
                         (!numbered || json["sentence"] > sentence_);
    if (!goes_on) {
      documents_.push_back({.name = name, .file = std::string(file_), .line = line});
      ids_.clear();
    }
    sentence_ = numbered ? json["sentence"].get<int>() : goes_on ? sentence_ + 1 : 0;
    return documents_.back();
  }

  static int entity_index(const Ids& ids, const std::string& id, const char* key) {
    if (const auto found = ids.find(id); found != ids.end()) return found->second;
    throw InputError(std::format("expected an entity's id for \"{}\", found {}", key, excerpt(id)));
  }

  /// `own` are the ids of the line at hand.
  std::vector<Relation> read_relations(const ParsedJson& json, const Ids& own, Labels& symmetric) const {
    std::vector<Relation> relations;
    for (const bool across : {false, true}) {
      for (const ParsedJson& item : json_list(json, across ? "relations_across" : "relations")) {
        const auto index = [&](const char* key) {
          if (!across) return entity_index(own, json_name(item, key), key);
          const int sentence = item.at(key).at("sentence");
          if (sentence != sentence_ && !ids_.contains(sentence)) {
            throw InputError(std::format(
                "expected this or an earlier sentence of the document for \"{}\", found {}", key, sentence));
          }
          return entity_index(sentence == sentence_ ? own : ids_.at(sentence), json_name(item.at(key), "id"),
                              key);
        };
        const int head = index("head"), tail = index("tail");
        relations.push_back({json_name(item, "label"), head, tail, item.value("confidence", 1.0F)});
        if (item.value("symmetric", false)) symmetric.insert(relations.back().label);
      }
    }
    return relations;
  }

  std::string_view file_;
  bool text_only_;
  Documents documents_;
  std::int64_t sentence_ = 0;        // the number of the line at hand in its document
  std::map<std::int64_t, Ids> ids_;  // of that document's earlier sentences, by number
};

}  // namespace

bool claims_jsonl(const ParsedJson& record) {
  return json_records::first_item(record, {"entities"}).contains("spans");
}

Documents parse_jsonl(std::string_view text, std::string_view file, Problems& problems,
                      const ReadOptions& options) {
  JsonlReader reader(file, options.text_only);
  json_records::each_record(text, file, problems, [&](const ParsedJson& record, std::size_t line) {
    reader.read(record, line);
    return true;
  });
  return reader.finish();
}

}  // namespace kdlab
