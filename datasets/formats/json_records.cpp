#include "datasets/formats/json_records.h"

#include <algorithm>
#include <format>
#include <limits>

#include "datasets/io/input_error.h"
#include "datasets/io/input_limits.h"

namespace kdlab::json_records {
namespace {

constexpr std::string_view json_space = " \t\r\n";

struct Extent {
  std::size_t length = 0;
  int depth = 0;  // the greatest
};

/// How far the value at the start of the text reaches: to the bracket that closes it, or else to the next
/// comma. It parses nothing, so a list is never held whole and a record is measured before it is built.
Extent extent_of_value(std::string_view text) {
  Extent extent;
  int depth = 0;
  for (bool quoted = false; extent.length < text.size();) {
    const char c = text[extent.length++];
    if (quoted && c == '\\') {
      extent.length = std::min(extent.length + 1, text.size());
    } else if (quoted || c == '"') {
      quoted = quoted != (c == '"');
    } else if (c == '[' || c == '{') {
      extent.depth = std::max(extent.depth, ++depth);
    } else if (c == ']' || c == '}' ? --depth <= 0 : c == ',' && depth == 0) {
      break;
    }
  }
  return extent;
}

Json parse_record(std::string_view record) {
  if (record.size() > max_record_bytes)
    throw InputError(std::format("a record is over the limit of {} MiB", max_record_bytes >> 20));
  if (extent_of_value(record).depth > max_json_depth)
    throw InputError(std::format("a record nests deeper than the limit of {}", max_json_depth));
  if (!record.starts_with('{')) throw InputError("expected a JSON object, found " + excerpt(record));
  return Json::parse(record);
}

bool looks_like_annotations(const std::string& key, const Json& value) {
  static const std::set<std::string> usual{"annotations", "entities", "ents",      "label", "labels",
                                           "ner",         "ner_tags", "relations", "spans", "triples"};
  static const std::set<std::string> harmless{"tokens", "words",    "sentences",
                                              "sents",  "Comments", "comments"};
  if (!value.is_structured() || value.empty() || harmless.contains(key) || key.starts_with('_')) return false;
  if (usual.contains(key)) return true;
  if (!value.is_array()) return false;
  for (const char* word : {"entit", "mention", "span", "annot", "relation", "triple", "spo_", "vertex"}) {
    if (ascii_lower(key).find(word) != std::string::npos) return true;
  }
  const Json& item = value.front();
  if (item.is_string()) return std::ranges::count(value, Json("O")) > 0;
  if (item.is_array()) return item.size() >= 3 && std::ranges::count_if(item, &Json::is_number_integer) >= 2;
  return first_key(item, {"start", "begin", "start_offset", "offset", "offsets", "span"}) != nullptr;
}

}  // namespace

void each_record(std::string_view text, std::string_view file, Problems& problems,
                 const std::function<bool(const Json&, std::size_t)>& read) {
  std::size_t line = 1;
  const auto take = [&](std::size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(taken.size());
    line += std::ranges::count(taken, '\n');
    return taken;
  };
  const auto visit = [&](std::size_t start, std::string_view record) {
    try {
      return read(parse_record(record), start);
    } catch (const InputError& error) {
      problems.add(file, start, error.what());
    } catch (const Json::exception& error) {
      const std::string_view reason = error.what();  // "[json.exception.NAME] REASON"
      problems.add(file, start,
                   std::format("expected a record in JSON: {}", reason.substr(reason.find(' ') + 1, 200)));
    }
    return true;
  };
  if (text.starts_with("\uFEFF")) take(3);
  take(text.find_first_not_of(json_space));
  std::string_view first_line = text;
  const bool is_list = text.starts_with('[');
  if (!is_list && take_line(first_line) != "{") {
    for (; !text.empty(); ++line) {
      if (const std::string_view record = take_line(text); !record.empty() && !visit(line, record)) return;
    }
    return;
  }
  if (is_list) take(1);
  while (take(text.find_first_not_of(" \t\r\n,")), !text.empty() && text[0] != ']') {
    const std::size_t start = line;
    if (!visit(start, take(extent_of_value(text).length))) return;
  }
  if (take(1).empty() == is_list || text.find_first_not_of(json_space) != text.npos)
    problems.add(file, line, "expected the file to end with its list of records");
}

Documents record_documents(std::string_view text, std::string_view file, Problems& problems,
                           const std::function<void(const Json&, Document&)>& read) {
  Documents documents;
  each_record(text, file, problems, [&](const Json& record, std::size_t line) {
    Document document{.file = std::string(file), .line = line};
    read(record, document);
    if (!document.text.empty()) documents.push_back(std::move(document));
    return true;
  });
  return documents;
}

const char* first_key(const Json& object, Keys keys) {
  for (const char* key : keys) {
    if (key == nullptr) continue;
    if (const auto found = object.find(key); found != object.end() && !found->empty()) return key;
  }
  return nullptr;
}

const Json& value_at(const Json& object, Keys keys) {
  if (const char* key = first_key(object, keys)) return object[key];
  throw InputError(std::format("expected \"{}\" in {}", *keys.begin(),
                               excerpt(object.dump(-1, ' ', false, Json::error_handler_t::replace))));
}

const Json& list_at(const Json& object, Keys keys) {
  static const Json none = Json::array();
  const char* key = first_key(object, keys);
  if (key == nullptr) return none;
  if (!object[key].is_array()) throw InputError(std::format("expected a list for \"{}\"", key));
  return object[key];
}

const Json& first_item(const Json& object, Keys keys) {
  static const Json none;
  for (const char* key : keys) {
    if (first_key(object, {key}) != nullptr && object[key].is_array()) return object[key].front();
  }
  return none;
}

std::string name_from(const Json& value) {
  std::string name = value.is_number_integer() ? value.dump() : value.get<std::string>();
  if (name.empty() || name.front() == ' ' || name.back() == ' ' ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw InputError("expected a label or an id without tabs, line breaks or spaces around it, found " +
                     excerpt(name));
  }
  return name;
}

int index_from(const Json& value) {
  if (value.is_number_unsigned() && value < std::numeric_limits<int>::max()) return value.get<int>();
  throw InputError("expected an offset or an index, found " + excerpt(value.dump()));
}

std::vector<std::string_view> strings_from(const Json& list) {
  std::vector<std::string_view> strings;
  for (const Json& item : list.get_ref<const Json::array_t&>())
    strings.emplace_back(item.get_ref<const std::string&>());
  return strings;
}

void refuse_other_annotations(const Json& record, Keys read) {
  for (const auto& [key, value] : record.get_ref<const Json::object_t&>()) {
    const auto is_key = [&](const char* one) { return one != nullptr && key == one; };
    if (std::ranges::none_of(read, is_key) && looks_like_annotations(key, value))
      throw InputError(std::format("expected annotations that kdlab can place, found {}", excerpt(key)));
  }
}

std::string json_line(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string json_list(const std::vector<std::string>& lines) {
  std::string list = "[";
  for (const std::string& line : lines) list += (list.size() == 1 ? "\n" : ",\n") + line;
  return list + "\n]\n";
}

}  // namespace kdlab::json_records
