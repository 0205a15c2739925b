#pragma once

#include <filesystem>
#include <string>

namespace kdlab {

/// A file's SHA-256 in hexadecimal, read in blocks.
std::string file_sha256(const std::filesystem::path& file);

/// Whether the file exists and has this hash: a SHA-256, or with 40 digits the SHA-1 that git gives a blob.
bool has_hash(const std::filesystem::path& file, const std::string& hash);

}  // namespace kdlab
