#include "framework/download/http.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>
#include <iostream>
#include <memory>

#include "datasets/io/files.h"
#include "framework/download/download_progress.h"
#include "framework/download/environment.h"
#include "framework/download/retry.h"

namespace kdlab {
namespace {

using Transfer = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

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

/// What came of one request.
struct Attempt {
  CURLcode code = CURLE_OK;
  HttpHead head;        // of the last answer, after any redirections
  std::string failure;  // empty unless the transfer broke off or the status is an error
};

Attempt perform(CURL* curl, const std::string& url) {
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  Attempt attempt{curl_easy_perform(curl)};
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
  HttpHead& head = attempt.head;
  const char* redirect = nullptr;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &head.status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
  if (redirect) head.redirect = redirect;
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header));) {
    std::string name = header->name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    head.headers[name] = header->value;
  }
  if (head.status >= 400) {
    attempt.failure = describe_answer(url, head);
  } else if (attempt.code != CURLE_OK) {
    attempt.failure = std::format("cannot download {}: {}", url,
                                  detail[0] ? detail.data() : curl_easy_strerror(attempt.code));
  }
  return attempt;
}

/// A server out of reach counts only once it has been `reached`, so that a machine with no network fails
/// soon.
bool may_pass(const Attempt& attempt, bool reached) {
  switch (attempt.code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
      return reached || attempt.head.status != 0;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return true;
    default:
      return is_transient(attempt.head.status);
  }
}

/// Asks once for the bytes from `offset` on, and appends them to the file.
Attempt append_rest(const HttpRequest& request, const std::filesystem::path& path, curl_off_t offset) {
  struct Watcher {
    curl_off_t offset;
    DownloadProgress progress{std::cerr, isatty(STDERR_FILENO) == 1};
  } watcher{offset};
  const curl_xferinfo_callback watch = [](void* data, curl_off_t total, curl_off_t done, curl_off_t,
                                          curl_off_t) {
    auto& [offset, progress] = *static_cast<Watcher*>(data);
    if (done > 0 && total > 0) progress.show(offset + done, offset + total);
    return 0;
  };
  const auto require = [&](bool written) {
    if (!written) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  };
  const OpenFile file(std::fopen(path.c_str(), "abe"));
  require(file != nullptr);
  const Transfer transfer = new_transfer(request);
  CURL* curl = transfer.get();
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, offset);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, file.get());
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, watch);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &watcher);
  Attempt attempt = perform(curl, request.url);
  require(std::fflush(file.get()) == 0 && fdatasync(fileno(file.get())) == 0);
  if (!attempt.failure.empty() && offset == 0 && std::ftell(file.get()) == 0) std::remove(path.c_str());
  return attempt;
}

}  // namespace

std::string describe_answer(const std::string& url, const HttpHead& head) {
  const auto message = head.headers.find("x-error-message");
  return std::format("{} answers HTTP {}{}", url, head.status,
                     message == head.headers.end() ? "" : std::format(" ({})", message->second));
}

HttpHead http_head(const HttpRequest& request) {
  Retries retries;
  for (bool reached = false;; reached = true) {
    const Transfer transfer = new_transfer(request);
    curl_easy_setopt(transfer.get(), CURLOPT_NOBODY, 1L);
    Attempt attempt = perform(transfer.get(), request.url);
    if (!may_pass(attempt, reached)) {
      if (attempt.code != CURLE_OK) throw std::runtime_error(attempt.failure);
      return std::move(attempt.head);
    }
    retries.wait(attempt.failure, attempt.head.headers);
  }
}

void http_get(const HttpRequest& request, const std::filesystem::path& file) {
  const auto size = [&] { return std::filesystem::exists(file) ? std::filesystem::file_size(file) : 0; };
  Retries retries;
  auto furthest = size();
  for (bool reached = false;; reached = true) {
    const auto offset = size();
    const Attempt attempt = append_rest(request, file, offset);
    if (attempt.failure.empty()) return;
    if (offset > 0 && (attempt.code == CURLE_RANGE_ERROR || attempt.head.status == 416)) {
      std::filesystem::resize_file(file, 0);  // this server cannot go on from there
      continue;
    }
    if (!may_pass(attempt, reached)) throw std::runtime_error(attempt.failure);
    if (size() > furthest) retries.reset();
    furthest = std::max(furthest, size());
    retries.wait(attempt.failure, attempt.head.headers);
  }
}

}  // namespace kdlab
