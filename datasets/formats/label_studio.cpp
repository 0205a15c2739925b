// Label Studio's JSON: tasks with their annotations, or with pre-annotations ("predictions").

#include <unicode/utf16.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"

namespace kdlab::label_studio {
namespace {

using namespace json_records;
using Written = nlohmann::ordered_json;

const std::string& task_text(const Json& data) {
  const bool is_alone = data.size() == 1 && data.front().is_string();
  return (is_alone ? data.front() : value_at(data, {"text", "content", "sentence", "ner", "body"}))
      .get_ref<const std::string&>();
}

/// The ground truth, or else the last that was not cancelled; null if there is none. An export's predictions
/// are nobody's judgement, so they count only in a task that has no place for annotations.
const Json* chosen_annotation(const Json& task, Problems& problems) {
  const bool exported = task.contains("annotations") || task.contains("completions");
  const Json* chosen = nullptr;
  for (const Json& one :
       exported ? list_at(task, {"annotations", "completions"}) : list_at(task, {"predictions"})) {
    if (one.value("was_cancelled", false)) continue;
    if (chosen != nullptr) problems.count("Further annotations of a task left out");
    if (chosen == nullptr || !chosen->value("ground_truth", false)) chosen = &one;
  }
  return chosen;
}

Span region_span(const Json& value) {
  return {index_from(value_at(value, {"start"})), index_from(value_at(value, {"end"}))};
}

/// For each offset in UTF-16 units, that in code points; empty if the regions' texts fit code points.
std::vector<int> utf16_offsets(const Json& results, std::u32string_view text) {
  const auto fits = [&](const Json& result) {
    const auto value = result.find("value");
    if (value == result.end() || !value->contains("start") || !value->contains("text")) return true;
    const Json& covered = value->at("text");
    return !covered.is_string() ||
           encode_utf8(slice(text, region_span(*value))) == covered.get<std::string>();
  };
  std::vector<int> offsets;
  if (std::ranges::all_of(results, fits)) return offsets;
  for (int i = 0; i < std::ssize(text); ++i) offsets.resize(offsets.size() + U16_LENGTH(text[i]), i);
  offsets.push_back(std::ssize(text));
  return offsets;
}

using Regions = std::map<std::string, int>;  // by id, the index of its first entity

Regions add_regions(const Json& results, Document& document, Problems& problems) {
  const std::vector<int> offsets = utf16_offsets(results, document.text);
  Regions regions;
  for (const Json& result : results) {
    const std::string type = result.value("type", "labels");
    if (type == "relation") continue;
    if (!type.ends_with("labels")) {
      problems.count("Results other than labels and relations, not read");
      continue;
    }
    const Json& value = value_at(result, {"value"});
    Span span = region_span(value);
    if (std::max(span.start, span.end) < std::ssize(offsets)) span = {offsets[span.start], offsets[span.end]};
    if (result.contains("id")) regions.emplace(name_from(result["id"]), document.entities.size());
    std::string covered = first_key(value, {"text"}) ? value["text"] : "";
    // The editor spells a line break within a region as a backslash and an n.
    if (slice(document.text, span).find(U'\n') != std::u32string_view::npos) covered.clear();
    for (const Json& label : value_at(value, {"labels"}))
      document.entities.push_back(entity_at(name_from(label), span, document.text, covered));
  }
  return regions;
}

void add_relations(const Json& results, const Regions& regions, Document& document) {
  for (const Json& result : results) {
    if (result.value("type", "") != "relation") continue;
    const auto end = [&](const char* key) {
      const std::string id = name_from(value_at(result, {key}));
      if (!regions.contains(id))
        throw InputError("expected the id of a labelled region, found " + excerpt(id));
      return regions.at(id);
    };
    int head = end("from_id"), tail = end("to_id");
    const std::string direction = result.value("direction", "right");
    if (direction == "left") std::swap(head, tail);
    static const Json unlabelled = Json::array({"related"});
    for (const Json& item : first_key(result, {"labels"}) ? result["labels"] : unlabelled) {
      const std::string label = name_from(item);
      document.relations.push_back({label, head, tail});
      if (direction == "bi" && label != same_as) document.symmetric.insert(label);
    }
  }
}

}  // namespace

bool claims(const Json& record) {
  return record.contains("data") && record["data"].is_object() &&
         (record.contains("annotations") || record.contains("completions") || record.contains("predictions"));
}

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  return record_documents(text, file, problems, [&](const Json& task, Document& document) {
    const Json* annotation = options.text_only ? nullptr : chosen_annotation(task, problems);
    if (annotation == nullptr && !options.text_only)
      return problems.count("Tasks not yet annotated, left out");
    const Json& data = value_at(task, {"data"});
    document.text = decode_utf8(task_text(data));
    if (data.contains("document") && data["document"].is_string() && data.size() > 1)
      document.name = data["document"].get<std::string>();
    if (annotation == nullptr) return;
    const Json& results = list_at(*annotation, {"result"});
    add_relations(results, add_regions(results, document, problems), document);
  });
}

std::string write(const Documents& documents, Problems& losses) {
  std::vector<std::string> tasks;
  for (const Document& document : documents) {
    Written results = Written::array();
    for (const Entity& entity : document.entities) {
      const Span span = solid_hull(entity.spans, document.text);
      if (contiguous_spans(entity.spans, document.text).size() > 1)
        losses.count("Entities widened over their gaps");
      results.push_back({{"id", std::format("T{}", results.size() + 1)},
                         {"from_name", "label"},
                         {"to_name", "text"},
                         {"type", "labels"},
                         {"score", std::round(entity.confidence * 1e4) / 1e4},
                         {"value",
                          {{"start", span.start},
                           {"end", span.end},
                           {"text", encode_utf8(slice(document.text, span))},
                           {"labels", Written::array({entity.label})}}}});
    }
    for (const Relation& r : document.relations) {
      if (r.leaves_document()) continue;
      results.push_back(
          {{"from_id", std::format("T{}", r.head + 1)},
           {"to_id", std::format("T{}", r.tail + 1)},
           {"type", "relation"},
           {"direction", r.label == same_as || document.symmetric.contains(r.label) ? "bi" : "right"},
           {"labels", Written::array({r.label})}});
    }
    const Written prediction{{"model_version", "kdlab"}, {"result", std::move(results)}};
    tasks.push_back(json_line({{"data", {{"text", encode_utf8(document.text)}, {"document", document.name}}},
                               {"predictions", Written::array({prediction})}}));
  }
  return json_list(tasks);
}

}  // namespace kdlab::label_studio
