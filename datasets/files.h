#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace kdlab {

/// A file's bytes. Throws InputError if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Replaces a file atomically with the parts, one after another, creating the folders above it.
/// On failure, a full disk included, it throws and the old file stays whole.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> parts);
void write_file(const std::filesystem::path& path, std::string_view content);

/// SHA-256 in lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// The folder above the one that holds this executable: the build tree or the installation.
std::filesystem::path install_prefix();

/// A folder that ships with kdlab: "experiments", "sample" or "tiny-random".
std::filesystem::path bundled(std::string_view name);

/// One word of a POSIX shell command, quoted only where it needs to be.
std::string shell_quoted(const std::string& word);

}  // namespace kdlab
