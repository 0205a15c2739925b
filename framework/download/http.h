#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace kdlab {

struct HttpRequest {
  std::string url;
  std::string token;  // a bearer token, which only the server of `url` is shown
};

using HttpHeaders = std::map<std::string, std::string>;  // by lower-case name

struct HttpHead {
  long status = 0;
  std::string redirect;  // an absolute address, if the status is a redirection
  HttpHeaders headers;
};

/// "URL answers HTTP 401", with the server's own message if it has sent one.
std::string describe_answer(const std::string& url, const HttpHead& head);

// Both of these repeat a request whose failure may pass, such as a 429, a 503 or a cut connection.

/// Asks for the headers alone, and follows no redirection. Throws if no lasting answer comes.
HttpHead http_head(const HttpRequest& request);

/// Completes `file`, which is absent or holds the start of the content, by asking for the part that it lacks.
void http_get(const HttpRequest& request, const std::filesystem::path& file);

}  // namespace kdlab
