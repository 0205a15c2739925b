#pragma once

// Which files of a folder are the corpus.

#include "datasets/formats/formats.h"

namespace kdlab {

struct Folder {
  std::vector<AnnotatedFile> files;
  std::vector<std::filesystem::path> unread;  // by their paths within the folder
};

/// Reads a file, or every annotated file under a folder but for those in `elsewhere`. Notes the formats, and
/// the files that it does not read. Throws InputError if there is nothing to read.
Folder read_folder(const std::filesystem::path& path, Problems& problems, const ReadOptions& options = {},
                   const std::vector<std::filesystem::path>& elsewhere = {});

/// The first few, for a message.
std::string listed_paths(const std::vector<std::filesystem::path>& paths);

}  // namespace kdlab
