#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kdlab {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// A file written piece by piece under a temporary name, which replaces `path` only on commit().
/// The folders above it are created. Every failure throws.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void append(std::string_view bytes);
  /// Hands all that was appended to the system, and gives the temporary file that holds it.
  const std::filesystem::path& flush();
  void commit();
  const std::filesystem::path& path() const { return path_; }

 private:
  void require(bool success) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // where it leads, if it is a link
  std::filesystem::path temporary_;
  OpenFile file_;
};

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
