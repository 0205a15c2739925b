#pragma once

// The formats that kdlab reads, and the reading of whole folders.

#include <filesystem>

#include "datasets/document.h"
#include "datasets/io/problems.h"

namespace kdlab {

struct Format {
  std::string_view name;
  std::vector<std::string_view> extensions;
  bool gives_sentences;  // else a file is one document, whose text is still to be cut
  Documents (*read)(const std::filesystem::path& file, Problems& problems);
};

/// Null if there is no such format. ".txt" is BRAT's.
const Format* format_named(std::string_view name);
const Format* format_with_extension(const std::filesystem::path& file);

/// One annotated file, or one BRAT pair.
struct AnnotatedFile {
  std::filesystem::path path;  // of a pair, its .txt
  std::filesystem::path name;  // the path within the folder that was read
  const Format* format = nullptr;
  Documents documents;
};

/// Reads the file, and names the documents that it does not name itself: after `name` without its extension,
/// with the line added in which each starts if there are several.
AnnotatedFile read_file_as(const Format& format, const std::filesystem::path& path,
                           const std::filesystem::path& name, Problems& problems);

/// Reads a file, or every annotated file under a folder. Extensions tell the formats.
std::vector<AnnotatedFile> read_annotated(const std::filesystem::path& path, Problems& problems);

/// The files' documents that are not blank, with LF for their line ends.
Documents documents_of(std::vector<AnnotatedFile> files);

/// The files in a folder and below it, in name order, hidden ones aside; or else the file itself.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& path);

/// A file's extension in lower case, such as ".txt".
std::string extension_of(const std::filesystem::path& file);

/// "training", "develop" or "testing" if the first part of a relative path is a usual name for it; else
/// empty.
std::string split_named(const std::filesystem::path& name);

}  // namespace kdlab
