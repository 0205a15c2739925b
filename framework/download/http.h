#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace kdlab {

struct HttpRequest {
  std::string url;
  std::string token;  // a bearer token, which only the server of `url` is shown
};

struct HttpHead {
  long status = 0;
  std::string redirect;                        // an absolute address, if the status is a redirection
  std::map<std::string, std::string> headers;  // by lower-case name
};

/// Asks for the headers alone, and follows no redirection. Throws if no answer comes.
HttpHead http_head(const HttpRequest& request);

/// Downloads to `file`, which appears only when it is whole and has `hash` (see has_hash()).
/// Processes that name the same `lock` take turns, and the later ones find the work done.
void download_verified(const HttpRequest& request, const std::filesystem::path& file, const std::string& hash,
                       const std::filesystem::path& lock);

}  // namespace kdlab
