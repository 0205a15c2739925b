#pragma once

#include <filesystem>

#include "datasets/io/problems.h"
#include "datasets/sentence.h"

namespace kdlab {

enum class Format { brat, conll, jsonl };

/// One annotated file, or one BRAT pair.
struct AnnotatedFile {
  std::filesystem::path path;  // of a pair, its .txt
  std::filesystem::path name;  // the path within the folder that was read
  Format format = Format::brat;
  // What a split keeps together: a BRAT pair, a CoNLL document, a line of JSONL.
  std::vector<Sentences> documents;
};

/// The files in a folder and below it, in name order, hidden ones aside; or else the file itself.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& path);

/// A file's extension in lower case, such as ".txt".
std::string extension_of(const std::filesystem::path& file);

/// "training", "develop" or "testing" if the first part of a relative path is a usual name for it; else
/// empty.
std::string split_named(const std::filesystem::path& name);

/// Reads a file, or every annotated file under a folder. Extensions tell the formats.
std::vector<AnnotatedFile> read_annotated(const std::filesystem::path& path, SentenceSplit split,
                                          Problems& problems);

/// Moves the documents' sentences to the end of `sentences`.
void append_documents(Sentences& sentences, std::vector<Sentences> documents);

}  // namespace kdlab
