#include "datasets/formats/brat.h"

#include <algorithm>
#include <utility>

#include "datasets/formats/offsets.h"
#include "datasets/io/files.h"
#include "datasets/sentences.h"

namespace kdlab {
namespace {

void drop_entities_without_spans(Document& document) {
  std::vector<int> kept;  // each entity's new index
  for (Entity& entity : std::exchange(document.entities, {})) {
    kept.push_back(entity.spans.empty() ? Relation::elsewhere : std::ssize(document.entities));
    if (!entity.spans.empty()) document.entities.push_back(std::move(entity));
  }
  for (Relation& relation : document.relations) {
    relation.head = kept[relation.head];
    relation.tail = kept[relation.tail];
  }
  std::erase_if(document.relations, std::mem_fn(&Relation::leaves_document));
}

}  // namespace

std::filesystem::path annotation_file(std::filesystem::path text_file) {
  return text_file.replace_extension(".ann");
}

Document parse_brat(std::u32string text, std::string_view annotations, const std::filesystem::path& text_file,
                    Reading reading, Problems& problems, const std::vector<Span>& skipped) {
  const std::string file = annotation_file(text_file);
  Document document{.text = std::move(text), .file = text_file};
  const std::vector<EntityLine> lines =
      parse_standoff(document, annotations, file, reading, problems, skipped);
  fit_offsets(document, lines, file, reading, problems);
  drop_entities_without_spans(document);
  return document;
}

Document read_brat(const std::filesystem::path& text_file, Problems& problems) {
  std::u32string text = decode_utf8(read_text(text_file));
  return parse_brat(std::move(text), read_text(annotation_file(text_file)), text_file, Reading::strict,
                    problems);
}

Document with_line_per_sentence(Document document) {
  document = with_whole_entities(std::move(document));
  const std::vector<EntityPosition> positions = entity_positions(document);
  Documents sentences = split_sentences(document);
  Document lines{.relations = std::move(document.relations), .symmetric = document.symmetric};
  std::vector<int> starts;
  for (Document& sentence : sentences) {
    starts.push_back(std::ssize(lines.text));
    std::ranges::replace_if(sentence.text, is_line_break, U' ');
    lines.sentences.push_back(
        {{starts.back(), starts.back() + static_cast<int>(sentence.text.size())}, starts.size()});
    lines.text += sentence.text + U'\n';
  }
  for (const auto [sentence, index] : positions)
    lines.entities.push_back(shifted(std::move(sentences[sentence].entities[index]), starts[sentence]));
  return lines;
}

BratPair to_brat(const Documents& documents) {
  BratPair pair;
  StandoffWriter writer;
  for (std::int64_t offset = 0; const Document& document : documents) {
    const Document lines = with_line_per_sentence(document);
    pair.text += encode_utf8(lines.text);
    pair.annotations += writer.lines(lines, offset);
    offset += std::ssize(lines.text);
  }
  return pair;
}

void write_brat(const std::filesystem::path& text_file, const Documents& documents) {
  const auto [text, annotations] = to_brat(documents);
  write_file(text_file, text);
  write_file(annotation_file(text_file), annotations);
}

}  // namespace kdlab
