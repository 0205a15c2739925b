#pragma once

#include "datasets/formats/formats.h"
#include "framework/predict/prediction.h"

namespace kdlab {

struct InputFile {
  std::filesystem::path path;
  std::filesystem::path name;      // of its text in the output folder
  const Format* format = nullptr;  // null for plain text, which is streamed
};

/// The files that a job annotates. Of a folder these are its texts, or if it has none its files in the other
/// formats. Throws InputError if there are none.
std::vector<InputFile> list_inputs(const PredictionJob& job);

}  // namespace kdlab
