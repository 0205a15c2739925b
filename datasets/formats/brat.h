#pragma once

#include <filesystem>

#include "datasets/segment.h"

namespace kdlab {

/// NAME.ann for NAME.txt.
std::filesystem::path annotation_file(std::filesystem::path text_file);

/// A text and its annotations, with offsets that count the text's code points as they are.
AnnotatedText parse_brat(std::u32string text, std::string_view annotations,
                         const std::filesystem::path& text_file, Reading reading, Problems& problems,
                         const std::vector<Span>& skipped = {});

/// The same from NAME.txt and NAME.ann, read strictly.
AnnotatedText load_brat(const std::filesystem::path& text_file, Problems& problems);

/// Cuts such a text into the sentences that it would have with LF for its line ends.
std::vector<PlacedSentence> brat_sentences(AnnotatedText text, SentenceSplit split, Reading reading,
                                           const std::filesystem::path& text_file, Problems& problems);

/// The sentences of NAME.txt with the annotations of NAME.ann. Throws InputError on any fault in them.
Sentences read_brat(const std::filesystem::path& text_file, SentenceSplit split = SentenceSplit::lines);

/// The same by the challenge's rules: offsets decide, and relations that lead nowhere are dropped.
/// An entity's spans may then reach outside its sentence.
/// Most of a submission is never scored, so `choose` is shown the bare sentences and says which of them
/// need their annotations. The others may come without.
using ChooseSentences = std::function<std::vector<bool>(const std::vector<PlacedSentence>&)>;
std::vector<PlacedSentence> read_brat_leniently(const std::filesystem::path& text_file,
                                                const ChooseSentences& choose = {});

Sentences without_places(std::vector<PlacedSentence> placed);

struct BratPair {
  std::string text;
  std::string annotations;
};

/// A sentence per line. A line break within a sentence becomes a space.
BratPair to_brat(const Sentences& sentences);

/// Writes that as NAME.txt and NAME.ann.
void write_brat(const std::filesystem::path& text_file, const Sentences& sentences);

}  // namespace kdlab
