#include "framework/download/http.h"

#include <curl/curl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>
#include <iostream>
#include <memory>

#include "datasets/io/file_hash.h"
#include "framework/download/environment.h"

namespace kdlab {
namespace {

using Transfer = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using WrittenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

WrittenFile create_file(const std::filesystem::path& path) {
  std::filesystem::create_directories(path.parent_path());
  WrittenFile file(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!file) fail_to_write(path);
  return file;
}

Transfer new_transfer(const HttpRequest& request) {
  Transfer transfer(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = transfer.get();
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "kdlab");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 120L);
  if (!request.token.empty()) {  // libcurl drops it when redirected to another host, port or scheme
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }
  // Only the curl program reads these; the library would use the bundle that it was built with.
  const std::string authorities = first_variable({"CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"});
  if (!authorities.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.c_str());
  return transfer;
}

void perform(CURL* curl, const std::string& url) {
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  const CURLcode code = curl_easy_perform(curl);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
  if (code == CURLE_OK) return;
  throw std::runtime_error(
      std::format("cannot download {}: {}", url, detail[0] ? detail.data() : curl_easy_strerror(code)));
}

/// Reports each further percent of a large file on a terminal, and each quarter elsewhere.
int show_download(void* last_percent, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
  int& shown = *static_cast<int*>(last_percent);
  const bool terminal = isatty(STDERR_FILENO);
  const int step = terminal ? 1 : 25;
  if (total < 20'000'000 || 100 * done / total < shown + step) return 0;
  shown = 100 * done / total / step * step;
  std::cerr << std::format("  {}% of {} MB{}", shown, total / 1'000'000,
                           terminal && shown < 100 ? '\r' : '\n');
  return 0;
}

void http_get(const HttpRequest& request, const std::filesystem::path& path) {
  const WrittenFile file = create_file(path);
  const Transfer transfer = new_transfer(request);
  CURL* curl = transfer.get();
  int percent = 0;
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, file.get());
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_download);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &percent);
  perform(curl, request.url);
  if (std::fflush(file.get()) != 0 || fdatasync(fileno(file.get())) != 0) fail_to_write(path);
}

}  // namespace

HttpHead http_head(const HttpRequest& request) {
  const Transfer transfer = new_transfer(request);
  CURL* curl = transfer.get();
  curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  perform(curl, request.url);
  HttpHead head;
  const char* redirect = nullptr;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &head.status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
  if (redirect) head.redirect = redirect;
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header));) {
    std::string name = header->name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    head.headers[name] = header->value;
  }
  return head;
}

void download_verified(const HttpRequest& request, const std::filesystem::path& file, const std::string& hash,
                       const std::filesystem::path& lock) {
  const WrittenFile turn = create_file(lock);
  flock(fileno(turn.get()), LOCK_EX);  // where the file system has no locks, the hash still guards the result
  if (has_hash(file, hash)) return;
  const std::filesystem::path partial = file.string() + ".incomplete";
  try {
    http_get(request, partial);
    if (!has_hash(partial, hash)) {
      throw std::runtime_error(std::format("{} arrived damaged: its hash is not {}", request.url, hash));
    }
    std::filesystem::rename(partial, file);
  } catch (...) {
    std::remove(partial.c_str());
    throw;
  }
}

}  // namespace kdlab
