#pragma once

// The formats that kdlab reads and writes.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "datasets/document.h"
#include "datasets/formats/read_options.h"
#include "datasets/io/problems.h"

namespace kdlab {

struct Format {
  std::string_view name;
  std::string_view extension;  // the usual one
  bool holds_records;          // else a file is one text, with its annotations in files beside it
  Documents (*read)(const std::filesystem::path& file, const ReadOptions& options, Problems& problems);
  /// For a JSON format: whether this record can be in no format further down the table.
  bool (*claims)(const nlohmann::json& record) = nullptr;
  /// One file's content, from documents that have been cut into sentences. Counts what it cannot hold.
  std::string (*write)(const Documents& documents, Problems& losses) = nullptr;
};

std::span<const Format> formats();

/// Their names, with commas between.
std::string format_names();

/// The message that the file is in none of them.
std::string unknown_format(std::string_view file);

/// Throws InputError if there is no such format.
const Format* format_named(std::string_view name);

/// The same, for BRAT and the formats that have a `write`.
const Format& writable_format(std::string_view name);

/// Whether the extension alone says that the file holds annotations, as ".conll" does and ".json" does not.
bool has_corpus_extension(const std::filesystem::path& file);

/// The format that the options name, or else that the file's name, neighbours and content show. Null for
/// plain text, and for anything else that kdlab does not read.
const Format* format_of(const std::filesystem::path& file, const ReadOptions& options = {});

/// One annotated file, or one text with the annotations beside it.
struct AnnotatedFile {
  std::filesystem::path path;  // of a BRAT pair, its .txt
  std::filesystem::path name;  // the path within the folder that was read
  const Format* format = nullptr;
  Documents documents;
};

/// Reads the file, and names the documents that it does not name itself: after `name` without its extension,
/// with the line added in which each starts if there are several. Throws InputError if no record is valid.
AnnotatedFile read_file_as(const Format& format, const std::filesystem::path& path,
                           const std::filesystem::path& name, Problems& problems,
                           const ReadOptions& options = {});

/// The files' documents that are not blank, with LF for their line ends.
Documents documents_of(std::vector<AnnotatedFile> files);

/// The files in a folder and below it, in name order, hidden ones aside; or else the file itself.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& path);

/// A file's extension in lower case, such as ".txt".
std::string extension_of(const std::filesystem::path& file);

/// The name without its extension, unless that tells the split, as in "esp.train".
std::string stem_of(const std::filesystem::path& name);

}  // namespace kdlab
