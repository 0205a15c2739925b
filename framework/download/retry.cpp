#include "framework/download/retry.h"

#include <curl/curl.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <format>
#include <iostream>
#include <thread>

#include "datasets/io/input_error.h"
#include "framework/download/environment.h"

namespace kdlab {
namespace {

constexpr std::chrono::seconds longest_wait = std::chrono::minutes(10);

/// The whole number that the text is, if it is one that is not negative.
std::optional<int> parse_count(std::string_view text) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc() && end == text.end() && count >= 0 ? std::optional(count) : std::nullopt;
}

}  // namespace

bool is_transient(long status) {
  return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

std::optional<std::chrono::seconds> requested_wait(const HttpHeaders& headers) {
  if (const auto header = headers.find("retry-after"); header != headers.end()) {
    if (const auto count = parse_count(header->second)) return std::chrono::seconds(*count);
    if (const std::time_t date = curl_getdate(header->second.c_str(), nullptr); date >= 0) {
      return std::chrono::seconds(std::max<std::time_t>(0, date - std::time(nullptr)));
    }
  }
  if (const auto header = headers.find("ratelimit"); header != headers.end()) {
    constexpr std::string_view exhausted = ";r=0;t=";  // no request remains for the next t seconds
    std::string value = header->second;
    std::erase(value, ' ');
    if (const std::size_t at = value.find(exhausted); at != value.npos) {
      if (const auto count = parse_count(value.substr(at + exhausted.size())))
        return std::chrono::seconds(*count + 1L);
    }
  }
  return std::nullopt;
}

Retries::Retries() {
  const std::string setting = first_variable({"KDLAB_RETRIES"}, "5");
  const auto limit = parse_count(setting);
  if (!limit) throw InputError(std::format("KDLAB_RETRIES is '{}', but must be a whole number", setting));
  limit_ = *limit;
}

void Retries::wait(const std::string& failure, const HttpHeaders& headers) {
  if (used_ == limit_) throw std::runtime_error(failure);
  const auto pause = requested_wait(headers).value_or(std::chrono::seconds(1 << std::min(used_, 3)));
  if (pause > longest_wait) {
    throw std::runtime_error(std::format("{}; the server asks for a wait of {} s", failure, pause.count()));
  }
  std::cerr << std::format("{}; retry {} of {} in {} s\n", failure, ++used_, limit_, pause.count());
  std::this_thread::sleep_for(pause);
}

}  // namespace kdlab
