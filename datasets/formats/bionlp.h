#pragma once

// The BioNLP shared tasks: BRAT's lines, with the given entities in NAME.a1 and the rest in NAME.a2.

#include <filesystem>

#include "datasets/document.h"
#include "datasets/io/problems.h"

namespace kdlab {

/// Whether NAME.txt has either beside it.
bool has_bionlp_files(const std::filesystem::path& text_file);

Document read_bionlp(const std::filesystem::path& text_file, Problems& problems);

}  // namespace kdlab
