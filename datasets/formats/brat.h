#pragma once

// BRAT standoff: the text in NAME.txt, and its annotations in NAME.ann.

#include <filesystem>

#include "datasets/formats/standoff.h"

namespace kdlab {

/// NAME.ann for NAME.txt.
std::filesystem::path annotation_file(std::filesystem::path text_file);

/// A text and its annotations, with offsets that count the text's code points as they are. An entity that
/// is reported is left out, with its relations.
Document parse_brat(std::u32string text, std::string_view annotations, const std::filesystem::path& text_file,
                    Reading reading, Problems& problems, const std::vector<Span>& skipped = {});

/// The same from NAME.txt and NAME.ann, read strictly.
Document read_brat(const std::filesystem::path& text_file, Problems& problems);

struct BratPair {
  std::string text;
  std::string annotations;
};

/// The document with a sentence per line. A line break within a sentence becomes a space.
Document with_line_per_sentence(Document document);

/// All the documents in one pair, with a sentence per line.
BratPair to_brat(const Documents& documents);

/// Writes that as NAME.txt and NAME.ann.
void write_brat(const std::filesystem::path& text_file, const Documents& documents);

}  // namespace kdlab
