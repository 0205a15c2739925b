#pragma once

#include "datasets/corpus.h"
#include "datasets/documents.h"
#include "datasets/io/input_error.h"

namespace kdlab {

/// Sound files, but too little in them to split.
struct TooFewDocuments : InputError {
  using InputError::InputError;
};

struct Splits {
  Sentences training;
  Sentences develop;
  Sentences testing;
};

/// Whether a folder is laid out as the challenge's corpus is, with ref/ and eval/.
bool has_official_layout(const std::filesystem::path& path);

/// The splits in ref/. File names such as medline.25.txt or notes.40.en.txt give source and language.
Splits read_official_splits(const std::filesystem::path& path, Problems& problems);

/// The splits that the files' paths name, and the others drawn from training by document. Equal documents
/// stay together, and a lone document is split by sentence. Throws InputError if a split would be empty.
Splits split_files(std::vector<AnnotatedFile> files, const DataConfig& config);

}  // namespace kdlab
