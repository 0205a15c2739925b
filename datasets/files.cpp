#include "datasets/files.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <format>
#include <memory>
#include <random>

#include "datasets/input_error.h"

namespace kdlab {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const OpenFile file(std::fopen(path.c_str(), "rbe"));
  std::string bytes;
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
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  const std::string temporary = std::format("{}.{:08x}.tmp", path.string(), std::random_device()());
  const OpenFile file(std::fopen(temporary.c_str(), "wbxe"));
  const auto write = [&](std::string_view part) {
    return part.empty() || std::fwrite(part.data(), part.size(), 1, file.get()) == 1;
  };
  if (!file || !std::ranges::all_of(parts, write) || std::fflush(file.get()) != 0 ||
      fdatasync(fileno(file.get())) != 0 || std::rename(temporary.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::remove(temporary.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  write_file(path, std::span(&content, 1));
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += std::format("{:02x}", byte);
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
