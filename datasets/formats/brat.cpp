#include "datasets/formats/brat.h"

#include <algorithm>

#include "datasets/formats/offsets.h"
#include "datasets/io/files.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

/// The written offsets that lie in no chosen sentence, whether or not they count the text's
/// carriage returns and a byte-order mark.
std::vector<Span> unchosen_offsets(const std::vector<PlacedSentence>& placed, const std::vector<bool>& chosen,
                                   int carriage_returns) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    if (chosen.at(i)) continue;
    if (i == 0 || chosen[i - 1]) spans.push_back({i == 0 ? 0 : placed[i - 1].end + carriage_returns});
    spans.back().end = placed[i].end - 1;
  }
  return spans;
}

}  // namespace

std::filesystem::path annotation_file(std::filesystem::path text_file) {
  return text_file.replace_extension(".ann");
}

AnnotatedText parse_brat(std::u32string text, std::string_view annotations,
                         const std::filesystem::path& text_file, Reading reading, Problems& problems,
                         const std::vector<Span>& skipped) {
  const std::string file = annotation_file(text_file);
  Standoff standoff = parse_standoff(annotations, file, reading, problems, skipped);
  fit_offsets(standoff, text, file, reading, problems);
  return {std::move(text), std::move(standoff.entities), std::move(standoff.relations)};
}

AnnotatedText load_brat(const std::filesystem::path& text_file, Problems& problems) {
  std::u32string text = decode_utf8(read_text(text_file));
  return parse_brat(std::move(text), read_text(annotation_file(text_file)), text_file, Reading::strict,
                    problems);
}

std::vector<PlacedSentence> brat_sentences(AnnotatedText text, SentenceSplit split, Reading reading,
                                           const std::filesystem::path& text_file, Problems& problems) {
  drop_carriage_returns(text.text, text.entities);
  std::vector<int> ends = sentence_ends(text.text, split);
  return cut_sentences(std::move(text), std::move(ends), reading, text_file.native(), problems);
}

Sentences read_brat(const std::filesystem::path& text_file, SentenceSplit split) {
  Problems problems;
  auto placed = brat_sentences(load_brat(text_file, problems), split, Reading::strict, text_file, problems);
  problems.throw_if_any();
  return without_places(std::move(placed));
}

std::vector<PlacedSentence> read_brat_leniently(const std::filesystem::path& text_file,
                                                const ChooseSentences& choose) {
  std::u32string text = decode_utf8(read_text(text_file));
  AnnotatedText plain;  // a copy with LF, if the text needs one
  if (text.find('\r') != text.npos) drop_carriage_returns(plain.text = text, plain.entities);
  const std::u32string_view lines = plain.text.empty() ? text : plain.text;
  std::vector<PlacedSentence> placed = place_sentences(lines, sentence_ends(lines, SentenceSplit::lines));
  std::vector<Span> skipped;
  if (choose)
    skipped = unchosen_offsets(placed, choose(placed), static_cast<int>(text.size() - lines.size()));

  Problems problems;
  AnnotatedText whole = parse_brat(std::move(text), read_text(annotation_file(text_file)), text_file,
                                   Reading::lenient, problems, skipped);
  drop_carriage_returns(whole.text, whole.entities);
  annotate_placed(placed, std::move(whole), Reading::lenient, text_file.native(), problems);
  problems.throw_if_any();
  return placed;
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
