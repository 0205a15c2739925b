#include "datasets/brat.h"

#include <algorithm>

#include "datasets/files.h"
#include "datasets/offsets.h"
#include "datasets/text.h"

namespace kdlab {
namespace {

std::vector<PlacedSentence> read_brat_or_throw(const std::filesystem::path& text_file, SentenceSplit split,
                                               Reading reading) {
  Problems problems;
  auto placed = brat_sentences(load_brat(text_file, reading, problems), split, reading, text_file, problems);
  problems.throw_if_any();
  return placed;
}

}  // namespace

std::filesystem::path annotation_file(std::filesystem::path text_file) {
  return text_file.replace_extension(".ann");
}

AnnotatedText parse_brat(std::string_view text, std::string_view annotations,
                         const std::filesystem::path& text_file, Reading reading, Problems& problems) {
  const std::string file = annotation_file(text_file);
  std::u32string characters = decode_utf8(text, text_file.native());
  Standoff standoff = parse_standoff(annotations, file, reading, problems);
  fit_offsets(standoff, characters, file, reading, problems);
  return {std::move(characters), std::move(standoff.entities), std::move(standoff.relations)};
}

AnnotatedText load_brat(const std::filesystem::path& text_file, Reading reading, Problems& problems) {
  const std::string text = read_text(text_file);
  return parse_brat(text, read_text(annotation_file(text_file)), text_file, reading, problems);
}

std::vector<PlacedSentence> brat_sentences(AnnotatedText text, SentenceSplit split, Reading reading,
                                           const std::filesystem::path& text_file, Problems& problems) {
  drop_carriage_returns(text.text, text.entities);
  std::vector<int> ends = sentence_ends(text.text, split);
  return cut_sentences(std::move(text), std::move(ends), reading, text_file.native(), problems);
}

Sentences read_brat(const std::filesystem::path& text_file, SentenceSplit split) {
  return without_places(read_brat_or_throw(text_file, split, Reading::strict));
}

std::vector<PlacedSentence> read_brat_leniently(const std::filesystem::path& text_file) {
  return read_brat_or_throw(text_file, SentenceSplit::lines, Reading::lenient);
}

Sentences without_places(std::vector<PlacedSentence> placed) {
  Sentences sentences;
  sentences.reserve(placed.size());
  for (PlacedSentence& one : placed) sentences.push_back(std::move(one.sentence));
  return sentences;
}

BratPair to_brat(const Sentences& sentences) {
  std::string text, annotations;
  StandoffWriter writer;
  std::int64_t offset = 0;
  for (Sentence sentence : sentences) {
    std::ranges::replace_if(sentence.text, is_line_break, ' ');
    annotations += writer.lines(sentence, offset);
    text += sentence.text + '\n';
    offset += std::ssize(decode_utf8(sentence.text)) + 1;
  }
  return {std::move(text), std::move(annotations)};
}

void write_brat(const std::filesystem::path& text_file, const Sentences& sentences) {
  const auto [text, annotations] = to_brat(sentences);
  write_file(text_file, text);
  write_file(annotation_file(text_file), annotations);
}

}  // namespace kdlab
