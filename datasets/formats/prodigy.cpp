// Prodigy's annotated tasks, as `db-out` writes them.

#include <map>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"

namespace kdlab::prodigy {
namespace {

using namespace json_records;

Span span_from(const Json& item) {
  return {index_from(value_at(item, {"start"})), index_from(value_at(item, {"end"}))};
}

bool is_accepted(const Json& item) { return item.value("answer", "accept") == "accept"; }

void add_tokens(const Json& record, Document& document) {
  for (const Json& token : list_at(record, {"tokens"})) {
    if (!token.is_object()) return;
    const Span span = trim(span_from(token), document.text);
    if (span.start == span.end) continue;
    if (!document.tokens.empty() && span.start < document.tokens.back().end)
      throw InputError("expected tokens in the order of the text");
    document.tokens.push_back(span);
  }
}

void add_annotations(const Json& record, Document& document, Problems& problems) {
  std::map<Span, int> by_span;
  for (const Json& item : list_at(record, {"spans"})) {
    if (!is_accepted(item)) {
      problems.count("Rejected spans left out");
      continue;
    }
    by_span.emplace(span_from(item), document.entities.size());
    document.entities.push_back(entity_at(name_from(value_at(item, {"label"})), span_from(item),
                                          document.text, item.value("text", "")));
  }
  for (const Json& item : list_at(record, {"relations"})) {
    const auto end = [&](const char* key) {
      const auto found = by_span.find(span_from(value_at(item, {key})));
      if (found == by_span.end()) throw InputError(std::string("expected a labelled span for ") + key);
      return found->second;
    };
    const int head = end("head_span"), tail = end("child_span");
    document.relations.push_back({name_from(value_at(item, {"label"})), head, tail});
  }
}

}  // namespace

bool claims(const Json& record) {
  return record.contains("text") &&
         (record.contains("_task_hash") || first_item(record, {"spans"}).contains("token_start") ||
          (record.contains("answer") && record.contains("spans")));
}

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  return record_documents(text, file, problems, [&](const Json& record, Document& document) {
    if (!is_accepted(record) && !options.text_only)
      return problems.count("Rejected or ignored tasks left out");
    document.text = decode_utf8(value_at(record, {"text"}).get_ref<const std::string&>());
    add_tokens(record, document);
    if (options.text_only) return;
    if (first_key(record, {"spans"}) == nullptr) refuse_other_annotations(record, {});
    add_annotations(record, document, problems);
  });
}

}  // namespace kdlab::prodigy
