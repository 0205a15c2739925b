#include "datasets/formats/jsonl.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

using OrderedJson = nlohmann::ordered_json;
// Not ordered: that kind copies its members recursively as it grows, so deep nesting would overflow the
// stack.
using ParsedJson = nlohmann::json;

std::vector<std::string> json_ids(const std::vector<Entity>& entities) {
  std::set<std::string_view> distinct{""};
  const bool own =
      std::ranges::all_of(entities, [&](const Entity& e) { return distinct.insert(e.id).second; });
  std::vector<std::string> ids;
  ids.reserve(entities.size());
  for (const Entity& entity : entities) ids.push_back(own ? entity.id : std::format("T{}", ids.size() + 1));
  return ids;
}

OrderedJson sentence_json(const Sentence& sentence, bool confidences) {
  const std::u32string text = decode_utf8(sentence.text);
  const std::vector<std::string> ids = json_ids(sentence.entities);
  const auto add = [&](OrderedJson& list, OrderedJson item, double confidence) {
    if (confidences) item["confidence"] = std::round(confidence * 1e4) / 1e4;
    list.push_back(std::move(item));
  };
  OrderedJson entities = OrderedJson::array(), relations = OrderedJson::array();
  for (const Entity& entity : sentence.entities) {
    OrderedJson item;
    item["id"] = ids[entities.size()];
    item["label"] = entity.label;
    for (const Span span : entity.spans) item["spans"].push_back(OrderedJson::array({span.start, span.end}));
    item["text"] = join_spans(entity.spans, text);
    add(entities, std::move(item), entity.confidence);
  }
  for (const Relation& relation : sentence.relations) {
    OrderedJson item;
    item["label"] = relation.label;
    item["head"] = ids.at(relation.head);
    item["tail"] = ids.at(relation.tail);
    add(relations, std::move(item), relation.confidence);
  }
  OrderedJson json;
  json["text"] = sentence.text;
  json["entities"] = std::move(entities);
  json["relations"] = std::move(relations);
  return json;
}

/// A label or an id, which must be one word to be written as BRAT or as a tag. An id may be a number.
std::string json_name(const ParsedJson& object, const char* key) {
  const ParsedJson& value = object.at(key);
  std::string name = value.is_number_integer() ? value.dump() : value.get<std::string>();
  if (name.empty() || name.find_first_of(std::string_view(" \t\r\n\0", 5)) != name.npos) {
    throw InputError(std::format("expected one word for \"{}\", found {}", key, excerpt(name)));
  }
  return name;
}

const ParsedJson& json_list(const ParsedJson& object, const char* key) {
  static const ParsedJson none = ParsedJson::array();
  const auto list = object.find(key);
  if (list == object.end() || list->is_null()) return none;
  if (!list->is_array()) throw InputError(std::format("expected a list for \"{}\"", key));
  return *list;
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

Sentence json_sentence(const ParsedJson& json) {
  for (const char* key : {"label", "labels", "spans", "ents"}) {  // as doccano, Prodigy and spaCy write
    if (!json.contains("entities") && json.contains(key) && json[key].is_array() && !json[key].empty())
      throw InputError(std::format(R"(expected the annotations in "entities", found "{}")", key));
  }
  AnnotatedText whole{decode_utf8(json.at("text").get<std::string>())};
  const Span solid = trim({0, static_cast<int>(whole.text.size())}, whole.text);
  const std::string fault = past_limits(solid.end - solid.start, json_list(json, "entities").size());
  if (!fault.empty()) throw InputError(fault);
  std::map<std::string, int> indices;
  for (const ParsedJson& item : json_list(json, "entities")) {
    const Entity& entity = whole.entities.emplace_back(json_entity(item, whole.text));
    if (!entity.id.empty() && !indices.emplace(entity.id, whole.entities.size() - 1).second) {
      throw InputError(std::format("expected a new id, found {} again", excerpt(entity.id)));
    }
  }
  for (const ParsedJson& item : json_list(json, "relations")) {
    const auto index = [&](const char* key) {
      const std::string id = json_name(item, key);
      if (const auto found = indices.find(id); found != indices.end()) return found->second;
      throw InputError(std::format("expected an entity's id for \"{}\", found {}", key, excerpt(id)));
    };
    const int head = index("head"), tail = index("tail");
    whole.relations.push_back({json_name(item, "label"), head, tail, item.value("confidence", 1.0F)});
  }
  Problems none;  // the checks above leave none
  auto placed = cut_sentences(std::move(whole), {solid.end}, Reading::strict, "", none);
  return placed.empty() ? Sentence{} : std::move(placed[0].sentence);
}

}  // namespace

std::string to_json_line(const Sentence& sentence, bool confidences) {
  return sentence_json(sentence, confidences).dump();
}

std::string to_json_line(const PlacedSentence& placed, std::string_view file) {
  OrderedJson json = sentence_json(placed.sentence, true);
  json["file"] = file;
  json["line"] = placed.line;
  json["offset"] = placed.offset;
  return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);  // a file's name need not be UTF-8
}

Sentence from_json_line(std::string_view line) {
  try {
    return json_sentence(ParsedJson::parse(line));
  } catch (const ParsedJson::exception& error) {
    const std::string_view reason = error.what();  // "[json.exception.NAME] REASON"
    throw InputError(
        std::format("expected a sentence in JSON: {}", reason.substr(reason.find(' ') + 1, 200)));
  }
}

Sentences parse_jsonl(std::string_view text, std::string_view file, Problems& problems) {
  Sentences sentences;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.empty()) continue;
    try {
      if (Sentence sentence = from_json_line(line); !sentence.text.empty())
        sentences.push_back(std::move(sentence));
    } catch (const InputError& error) {
      problems.add(file, number, error.what());
    }
  }
  return sentences;
}

}  // namespace kdlab
