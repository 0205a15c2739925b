#include "reports/views.h"

#include <algorithm>
#include <array>
#include <format>

#include "datasets/formats/document_json.h"
#include "reports/embedded.h"
#include "reports/page_data.h"

namespace kdlab {
namespace {

/// With spaces for the control characters, which a terminal would obey.
std::string printable(const std::string& text) {
  std::u32string characters = decode_utf8(text);
  std::ranges::replace_if(characters, [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); }, U' ');
  return encode_utf8(characters);
}

/// Each sentence, and under it the entities that start there and the relations whose head they are.
std::string annotated_text(const Documents& documents, Problems& /*losses*/) {
  std::string out;
  for (const Document& document : documents) {
    std::vector<std::string> items(sentence_count(document));
    const auto add = [&](const Entity& home, const std::string& label, const std::string& text) {
      items[sentence_of(home, document)] += printable(std::format("  {:<14} {}", label, text)) + '\n';
    };
    for (const Entity& entity : document.entities) add(entity, entity.label, text_of(entity, document));
    for (const Relation& relation : document.relations) {
      const Entity &head = document.entities[relation.head], &tail = document.entities[relation.tail];
      add(head, relation.label, text_of(head, document) + " -> " + text_of(tail, document));
    }
    for (int i = 0; const Sentence& sentence : document.sentences)
      out += printable(encode_utf8(slice(document.text, sentence.span))) + '\n' + items[i++] + '\n';
  }
  return out;
}

constexpr auto views = std::to_array<Format>({
    {.name = "html",
     .extension = ".html",
     .write = [](const Documents& documents, Problems&) { return annotated_page(documents); }},
    {.name = "text", .extension = ".annotated", .write = annotated_text},
});

}  // namespace

std::string annotated_page(const Documents& documents) {
  std::string list;
  for (const Document& document : documents) list += (list.empty() ? "" : ",") + document_json(document);
  const std::string data = script_safe('[' + list + ']');
  return std::vformat(embedded::annotated_html,
                      std::make_format_args(embedded::page_css, data, embedded::annotated_js));
}

const Format* view_named(std::string_view name) {
  const auto found = std::ranges::find(views, name, &Format::name);
  return found == views.end() ? nullptr : &*found;
}

}  // namespace kdlab
