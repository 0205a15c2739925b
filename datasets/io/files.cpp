#include "datasets/io/files.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <random>

#include "datasets/io/input_error.h"

namespace kdlab {

PendingFile::PendingFile(std::filesystem::path path)
    : path_(std::move(path)),
      target_(std::filesystem::is_symlink(path_) ? std::filesystem::weakly_canonical(path_) : path_),
      temporary_(std::format("{}.{:08x}.tmp", target_.string(), std::random_device()())) {
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path());
  file_.reset(std::fopen(temporary_.c_str(), "wbxe"));
  require(file_ != nullptr);
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) fchmod(fileno(file_.get()), old.st_mode);
}

PendingFile::~PendingFile() {
  if (file_) std::remove(temporary_.c_str());
}

void PendingFile::append(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

const std::filesystem::path& PendingFile::flush() {
  require(std::fflush(file_.get()) == 0);
  return temporary_;
}

void PendingFile::commit() {
  flush();
  require(fdatasync(fileno(file_.get())) == 0 && std::rename(temporary_.c_str(), target_.c_str()) == 0);
  file_.reset();
}

void PendingFile::require(bool success) const {
  const int cause = errno;
  if (!success) throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
}

std::string read_file(const std::filesystem::path& path) {
  std::string bytes;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) bytes.reserve(size);
  const OpenFile file(std::fopen(path.c_str(), "rbe"));
  std::array<char, 1 << 16> block;
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get())) {
    throw InputError(std::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::span<const std::string_view> parts) {
  PendingFile file(path);
  for (const std::string_view part : parts) file.append(part);
  file.commit();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  write_file(path, std::span(&content, 1));
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest)
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return hex;
}

std::filesystem::path install_prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path bundled(std::string_view name) { return install_prefix() / "share/kdlab" / name; }

std::string shell_quoted(const std::string& word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("_-./=:,+@", c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace kdlab
