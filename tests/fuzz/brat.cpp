// The input is a text and its annotations, separated by a form feed. It is read as BRAT, and as BioNLP.

#include "datasets/formats/brat.h"

#include <cstdlib>
#include <fstream>

#include "datasets/abbreviations.h"
#include "datasets/formats/bionlp.h"
#include "datasets/formats/offsets.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "datasets/iob.h"
#include "datasets/sentences.h"

namespace {

/// That reader takes files. The lines of the annotations' first half go to one, and the rest to the other.
void read_as_bionlp(std::string_view text, std::string_view annotations) {
  const std::filesystem::path stem = "build/fuzz/bionlp";
  const std::size_t half = std::min(annotations.find('\n', annotations.size() / 2), annotations.size());
  std::ofstream(stem.native() + ".txt") << text;
  std::ofstream(stem.native() + ".a1") << annotations.substr(0, half);
  std::ofstream(stem.native() + ".a2") << annotations.substr(half);
  kdlab::Problems problems;
  kdlab::read_bionlp(stem.native() + ".txt", problems);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kdlab;
  const std::string_view input(data, size), text = input.substr(0, input.find('\f'));
  const std::string_view annotations = input.substr(std::min(text.size() + 1, size));
  const auto read = [](std::string_view text, std::string_view annotations, Reading reading,
                       SentenceSplit split) {
    Problems problems;
    Document document = parse_brat(decode_utf8(text), annotations, "f", reading, problems);
    if (reading == Reading::lenient || !problems.messages.empty()) return Documents();
    drop_carriage_returns(document);
    cut_sentences(document, {split, "", learn_abbreviations({document}), 8});
    document = with_whole_entities(std::move(document));
    return document.sentences.empty() ? Documents() : split_sentences(document);
  };
  Documents sentences;
  try {
    decode_utf8(annotations);  // as reading the file does
    read(text, annotations, Reading::lenient, SentenceSplit::lines);
    sentences =
        read(text, annotations, Reading::strict, size % 2 ? SentenceSplit::lines : SentenceSplit::running);
    read_as_bionlp(text, annotations);
  } catch (const InputError&) {
    return 0;
  }
  // Whatever is accepted can be tagged, and written as files that are accepted too.
  for (const Document& sentence : sentences) to_iob(sentence.entities, split_words(sentence.text));
  const BratPair written = to_brat(sentences);
  if (read(written.text, written.annotations, Reading::strict, SentenceSplit::lines).size() <
      sentences.size())
    std::abort();
  return 0;
}
