#include "framework/download/hub.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <iostream>

#include "datasets/io/files.h"
#include "datasets/io/input_error.h"
#include "framework/download/environment.h"
#include "framework/download/verified.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::string with_slashes_as(const std::string& replacement, const std::string& name) {
  std::string result;
  for (const char c : name) result += c == '/' ? replacement : std::string(1, c);
  return result;
}

fs::path hub_home() { return path_variable({"HF_HOME"}, user_cache() / "huggingface"); }

std::string hub_endpoint() {
  const std::string endpoint = first_variable({"HF_ENDPOINT"}, "https://huggingface.co");
  return endpoint.ends_with('/') ? endpoint : endpoint + '/';
}

bool is_switched_on(std::initializer_list<const char*> variables) {
  const std::string value = first_variable(variables);
  return std::ranges::any_of(std::array{"1", "on", "yes", "true"},
                             [&](const char* yes) { return strcasecmp(value.c_str(), yes) == 0; });
}

std::string hub_token() {
  if (is_switched_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return "";
  const std::string token = first_variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  if (!token.empty()) return token.substr(0, token.find_last_not_of(" \r\n") + 1);
  return first_word(path_variable({"HF_TOKEN_PATH"}, hub_home() / "token"));
}

bool is_hex(const std::string& text, size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Whether the name can stand in an address as it is, and in a path without leaving the folder above.
bool is_hub_name(const std::string& name) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || c == '-' || c == '_' || c == '.' || c == '/';
  };
  return !name.empty() && std::ranges::all_of(name, plain) && name.find("..") == std::string::npos &&
         !name.starts_with('/') && !name.starts_with('.') && !name.ends_with('/');
}

/// The hub's own headers for a file. They precede the redirection to a storage server, whose ETag is no hash.
HttpHead ask_hub(const HttpRequest& request) {
  if (is_switched_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"})) {
    throw InputError(
        std::format("{} is not in the cache, and HF_HUB_OFFLINE forbids downloads", request.url));
  }
  HttpHead head = http_head(request);
  for (int hops = 0; hops < 10 && !head.redirect.empty() && !head.headers.contains("x-linked-etag"); ++hops) {
    head = http_head({head.redirect, head.redirect.starts_with(hub_endpoint()) ? request.token : ""});
  }
  const std::string answer = describe_answer(request.url, head);
  if (head.status == 401 || head.status == 403) {
    throw InputError(answer + (request.token.empty()
                                   ? ": check the model's name, or set HF_TOKEN if it is private or gated"
                                   : ": check the model's name, and that your token is valid and has access. "
                                     "For a public model, HF_HUB_DISABLE_IMPLICIT_TOKEN=1 sends no token"));
  }
  if (head.status >= 400 && head.status != 404) throw std::runtime_error(answer);
  return head;
}

/// A header's value, without an ETag's quotes. Empty if there is none.
std::string header_value(const HttpHead& head, const std::string& name) {
  std::string value = head.headers.contains(name) ? head.headers.at(name) : "";
  if (value.starts_with("W/")) value.erase(0, 2);
  std::erase(value, '"');
  return value;
}

}  // namespace

HubModel::HubModel(std::string name, const std::string& revision) : name_(std::move(name)) {
  if (!is_hub_name(name_) || std::ranges::count(name_, '/') > 1) {
    throw InputError(std::format("the encoder '{}' is neither a folder nor a name on the model hub", name_));
  }
  if (!is_hub_name(revision)) {
    throw InputError(std::format("the encoder's revision '{}' is not a branch, tag or commit", revision));
  }
  folder_ = path_variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hub_home() / "hub") /
            ("models--" + with_slashes_as("--", name_));
  const fs::path reference = folder_ / "refs" / revision;
  commit_ = is_hex(revision, 40) ? revision : first_word(reference);
  if (is_hex(commit_, 40)) return;

  const HttpRequest config = request(revision, "config.json");
  const HttpHead head = ask_hub(config);
  if (head.status == 404) {
    throw InputError(
        std::format("the encoder '{}' is not a folder, and the model hub has no {}", name_, config.url));
  }
  commit_ = header_value(head, "x-repo-commit");
  if (!is_hex(commit_, 40)) {
    throw std::runtime_error(
        std::format("{} answers with the commit '{}', which is not a hash", config.url, commit_));
  }
  write_file(reference, commit_);
}

HttpRequest HubModel::request(const std::string& revision, const std::string& file) const {
  return {std::format("{}{}/resolve/{}/{}", hub_endpoint(), name_, with_slashes_as("%2F", revision), file),
          hub_token()};
}

bool HubModel::fetch(const std::string& file) const {
  if (!is_hub_name(file))
    throw InputError(std::format("'{}' is not the name of a file on the model hub", file));
  const fs::path link = snapshot() / file;
  const fs::path absence = folder_ / ".no_exist" / commit_ / file;
  if (fs::exists(link)) return true;
  if (fs::exists(absence)) return false;

  const HttpRequest source = request(commit_, file);
  const HttpHead head = ask_hub(source);
  if (head.status == 404) {
    // Python believes this mark too, so it is left only when the hub has confirmed the commit.
    if (head.headers.contains("x-repo-commit")) write_file(absence, "");
    return false;
  }
  // The hub's ETag is the file's hash, and names its blob. A mirror's may be any text, which two files may
  // share.
  const std::string etag =
      header_value(head, head.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag");
  const std::string hash = is_hex(etag, 40) || is_hex(etag, 64) ? etag : "";
  const std::string name =
      hash.empty() ? "etag-" + sha256(std::format("{}/{}/{}", commit_, file, etag)) : hash;
  const fs::path blob = folder_ / "blobs" / name;
  if (!fs::exists(blob)) {
    std::cerr << "Downloading " << name_ << '/' << file << '\n';
    download_verified(source, blob, hash,
                      folder_.parent_path() / ".locks" / folder_.filename() / (name + ".lock"));
  }
  fs::create_directories(snapshot());
  std::error_code error;  // another process may have made the link, or the file system may have none
  fs::create_symlink("../../blobs" / blob.filename(), link, error);
  if (!fs::exists(link)) fs::rename(blob, link);
  return true;
}

}  // namespace kdlab
