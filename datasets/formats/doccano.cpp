// A text with entities at character offsets: doccano's exports of every age, and the many files like them.

#include <format>
#include <map>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"

namespace kdlab::doccano {
namespace {

using namespace json_records;

const Keys text_keys{"text", "data", "content", "sentence"};
const Keys start_keys{"start_offset", "start", "begin", "start_char", "start_idx"};

/// The key of the list of entities; null if there is none.
const char* entities_key(const Json& record) {
  for (const char* key : {"entities", "label", "labels", "annotations", "ents", "spans", "ner", "mentions"}) {
    const Json& item = first_item(record, {key});
    if (item.is_array() || first_key(item, start_keys) != nullptr) return key;
  }
  return nullptr;
}

Entity entity_from(const Json& item, std::u32string_view text) {
  if (item.is_array()) {
    if (item.size() != 3) throw InputError("expected an entity as [start, end, label]");
    return entity_at(name_from(item[2]), {index_from(item[0]), index_from(item[1])}, text);
  }
  const Json& label = value_at(item, {"label", "type", "labels", "entity_group", "entity", "tag"});
  const Span span{index_from(value_at(item, start_keys)),
                  index_from(value_at(item, {"end_offset", "end", "end_char", "end_idx"}))};
  return entity_at(name_from(label.is_array() && label.size() == 1 ? label[0] : label), span, text,
                   item.value("text", ""));
}

void add_relations(const Json& record, const std::map<std::string, int>& ids, Document& document) {
  for (const Json& item : list_at(record, {"relations"})) {
    const auto end = [&](Keys keys) {
      const std::string id = name_from(value_at(item, keys));
      if (!ids.contains(id)) throw InputError("expected the id of an entity, found " + excerpt(id));
      return ids.at(id);
    };
    const int head = end({"from_id", "head", "from", "source"}),
              tail = end({"to_id", "tail", "to", "target"});
    document.relations.push_back({name_from(value_at(item, {"type", "label"})), head, tail});
  }
}

}  // namespace

bool claims(const Json& record) {
  const char* key = entities_key(record);
  const char* text = first_key(record, text_keys);
  if (key == nullptr || text == nullptr || !record[text].is_string()) return false;
  // Beside a list of tokens, a bare start and end may count either those or characters.
  return !first_item(record, {"tokens", "words"}).is_string() ||
         first_key(record[key][0], {"text", "start_offset", "start_char"}) != nullptr;
}

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  return record_documents(text, file, problems, [&](const Json& record, Document& document) {
    document.text = decode_utf8(value_at(record, text_keys).get_ref<const std::string&>());
    if (options.text_only) return;
    const char* key = entities_key(record);
    if (key == nullptr) refuse_other_annotations(record, {});
    std::map<std::string, int> ids;  // an entity without an id is known by its index
    for (const Json& item : list_at(record, {key})) {
      const int index = std::ssize(document.entities);
      const std::string id = item.contains("id") ? name_from(item["id"]) : std::to_string(index);
      // Some tools put the id of a concept there.
      if (!ids.emplace(id, index).second && first_key(record, {"relations"}) != nullptr)
        throw InputError(std::format("expected a new id, found {} again", excerpt(id)));
      document.entities.push_back(entity_from(item, document.text));
    }
    add_relations(record, ids, document);
  });
}

}  // namespace kdlab::doccano
