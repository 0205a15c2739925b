#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "datasets/formats/jsonl.h"
#include "datasets/sentences.h"

namespace kdlab {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::vector<std::string> json_ids(const std::vector<Entity>& entities) {
  std::set<std::string_view> distinct{""};
  const bool own =
      std::ranges::all_of(entities, [&](const Entity& e) { return distinct.insert(e.id).second; });
  std::vector<std::string> ids;
  ids.reserve(entities.size());
  for (const Entity& entity : entities) ids.push_back(own ? entity.id : std::format("T{}", ids.size() + 1));
  return ids;
}

}  // namespace

std::string to_jsonl(const Document& written, const std::optional<TextPosition>& predicted) {
  const Document document = with_whole_entities(written);
  const TextPosition before = predicted.value_or(TextPosition{});
  const auto add = [&](OrderedJson& list, OrderedJson item, double confidence) {
    if (predicted) item["confidence"] = std::round(confidence * 1e4) / 1e4;
    list.push_back(std::move(item));
  };

  const Documents sentences = split_sentences(document);
  std::vector<std::vector<std::string>> ids;  // by sentence, then entity
  std::vector<OrderedJson> lines;
  for (const Document& sentence : sentences) {
    ids.push_back(json_ids(sentence.entities));
    OrderedJson& line = lines.emplace_back();
    line["text"] = encode_utf8(sentence.text);
    line["entities"] = OrderedJson::array();
    line["relations"] = OrderedJson::array();
    for (int i = 0; const Entity& entity : sentence.entities) {
      OrderedJson item;
      item["id"] = ids.back()[i++];
      item["label"] = entity.label;
      for (const Span span : entity.spans)
        item["spans"].push_back(OrderedJson::array({span.start, span.end}));
      item["text"] = text_of(entity, sentence);
      add(line["entities"], std::move(item), entity.confidence);
    }
  }

  const std::vector<EntityPosition> positions = entity_positions(document);
  for (const Relation& relation : document.relations) {
    if (relation.leaves_document()) continue;
    const EntityPosition head = positions[relation.head], tail = positions[relation.tail];
    const bool across = head.sentence != tail.sentence;
    const auto end = [&](EntityPosition position) {
      const std::string& id = ids[position.sentence][position.index];
      return across ? OrderedJson{{"sentence", before.sentence + position.sentence}, {"id", id}}
                    : OrderedJson(id);
    };
    OrderedJson item{{"label", relation.label}, {"head", end(head)}, {"tail", end(tail)}};
    if (document.symmetric.contains(relation.label)) item["symmetric"] = true;
    add(lines[std::max(head.sentence, tail.sentence)][across ? "relations_across" : "relations"],
        std::move(item), relation.confidence);
  }

  std::string text;
  for (int i = 0; i < std::ssize(lines); ++i) {
    lines[i]["document"] = document.name;
    lines[i]["sentence"] = before.sentence + i;
    if (predicted) {
      lines[i]["file"] = document.file;
      lines[i]["line"] = sentences[i].line;
      lines[i]["offset"] =
          before.offset + (document.sentences.empty() ? 0 : document.sentences[i].span.start);
    }
    // A file's name need not be UTF-8.
    text += lines[i].dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
  }
  return text;
}

}  // namespace kdlab
