#pragma once

#include "datasets/data_config.h"
#include "datasets/formats/formats.h"
#include "datasets/io/input_error.h"

namespace kdlab {

/// Sound files, but too little in them to split.
struct TooFewDocuments : InputError {
  using InputError::InputError;
};

struct Splits {
  Documents training;
  Documents develop;
  Documents testing;
};

/// The splits that the files' paths name, and the others drawn from training by document. Equal documents
/// stay together, and a lone document is split by sentence. Throws InputError if a split would be empty.
Splits split_files(std::vector<AnnotatedFile> files, const DataConfig& config);

}  // namespace kdlab
