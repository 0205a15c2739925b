#include "datasets/io/file_hash.h"

#include <openssl/evp.h>

#include <format>
#include <fstream>
#include <memory>
#include <vector>

#include "datasets/io/input_error.h"

namespace kdlab {
namespace {

std::string digest(const EVP_MD* method, const std::string& header, const std::filesystem::path& file) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), method);
  EVP_DigestUpdate(context.get(), header.data(), header.size());
  std::ifstream in(file, std::ios::binary);
  std::vector<char> block(1 << 18);
  while (in.read(block.data(), block.size()).gcount() > 0) {
    EVP_DigestUpdate(context.get(), block.data(), in.gcount());
  }
  if (!in.eof()) throw InputError("cannot read " + file.string());
  std::vector<unsigned char> bytes(EVP_MD_get_size(method));
  EVP_DigestFinal(context.get(), bytes.data(), nullptr);
  std::string hex;
  for (const unsigned char byte : bytes) hex += std::format("{:02x}", byte);
  return hex;
}

}  // namespace

std::string file_sha256(const std::filesystem::path& file) { return digest(EVP_sha256(), "", file); }

bool has_hash(const std::filesystem::path& file, const std::string& hash) {
  if (!std::filesystem::exists(file)) return false;
  if (hash.size() != 40) return file_sha256(file) == hash;
  return digest(EVP_sha1(), std::format("blob {}", std::filesystem::file_size(file)) + '\0', file) == hash;
}

}  // namespace kdlab
