// Lists of tokens and of their tags, as Hugging Face's datasets have them.

#include <format>

#include "datasets/formats/json_formats.h"
#include "datasets/formats/json_records.h"
#include "datasets/formats/token_text.h"
#include "datasets/io/input_error.h"
#include "datasets/tags.h"

namespace kdlab::token_tags {
namespace {

using namespace json_records;

const Keys token_keys{"tokens", "words", "token", "word", "sentence", "text"};

/// The first of the keys that holds a list of strings or numbers; else null.
const char* flat_list_key(const Json& record, Keys keys) {
  for (const char* key : keys) {
    if (const Json& item = first_item(record, {key}); item.is_string() || item.is_number()) return key;
  }
  return nullptr;
}

/// A usual name, or else any that ends in "tags" or "labels" and is not about syntax.
const char* tag_key(const Json& record) {
  if (const char* usual = flat_list_key(record, {"ner_tags", "ner", "tags", "labels", "label", "tag"}))
    return usual;
  for (const auto& [key, value] : record.get_ref<const Json::object_t&>()) {
    const bool is_syntax = key.find("pos") != key.npos || key.find("chunk") != key.npos;
    if ((key.ends_with("tags") || key.ends_with("labels")) && !is_syntax &&
        flat_list_key(record, {key.c_str()}))
      return key.c_str();
  }
  return nullptr;
}

std::vector<std::string> tags_from(const Json& list, const std::vector<std::string>& names) {
  std::vector<std::string> tags;
  for (const Json& tag : list) {
    if (tag.is_number() && index_from(tag) >= std::ssize(names)) {
      throw InputError(
          std::format("the tag {} is a number without a name; list the names in data.tag_names "
                      "(--tag-names)",
                      tag.dump()));
    }
    tags.push_back(tag.is_number() ? names[index_from(tag)] : name_from(tag));
    if (lists_alternatives(tags.back()))
      throw InputError(std::format("the tag {} lists several alternatives", excerpt(tags.back())));
  }
  return tags;
}

}  // namespace

bool claims(const Json& record) {
  return flat_list_key(record, token_keys) != nullptr && tag_key(record) != nullptr;
}

Documents parse(std::string_view text, std::string_view file, Problems& problems,
                const ReadOptions& options) {
  // How the tags are written shows only in the file as a whole.
  TagCensus census;
  Problems reported_below;
  each_record(text, file, reported_below, [&](const Json& record, std::size_t) {
    for (const std::string& tag : tags_from(list_at(record, {tag_key(record)}), options.tag_names))
      census.add(tag);
    return census.prefixed == 0 && !options.text_only;
  });
  return record_documents(text, file, problems, [&](const Json& record, Document& document) {
    const char* key = flat_list_key(record, token_keys);
    if (key == nullptr && record.contains("tokens") && tag_key(record) == nullptr) return;
    const auto tokens =
        append_tokens(document, strings_from(value_at(record, {key ? key : "tokens"})), document.line);
    if (options.text_only) return;
    if (tag_key(record) == nullptr) refuse_other_annotations(record, {key});
    std::vector<std::string> tags = tags_from(list_at(record, {tag_key(record)}), options.tag_names);
    if (tags.size() != tokens.size())
      throw InputError(
          std::format("expected a tag for each of {} tokens, found {}", tokens.size(), tags.size()));
    for (std::string& tag : tags) tag = full_tag(tag, census.style());
    add_tagged_entities(document, tokens, tags, 0);
    if (const char* relations = first_key(record, {"relations"}))
      problems.count("Relations beside lists of tags, not read", record[relations].size());
  });
}

}  // namespace kdlab::token_tags
