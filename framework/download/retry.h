#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "framework/download/http.h"

namespace kdlab {

/// Whether an answer with this HTTP status may be another when the request is repeated.
bool is_transient(long status);

/// The wait that a server asks for: in Retry-After, as seconds or a date, or in the hub's RateLimit.
std::optional<std::chrono::seconds> requested_wait(const HttpHeaders& headers);

/// Counts the failures of one request. KDLAB_RETRIES bounds them.
class Retries {
 public:
  Retries();

  /// Reports a failure and waits: as long as the server asks, else 1, 2, 4, 8, 8... seconds. Throws `failure`
  /// if no retry is left, or if the wait is unreasonable.
  void wait(const std::string& failure, const HttpHeaders& headers);
  /// To be called when an attempt got further than any before it.
  void reset() { used_ = 0; }

 private:
  int limit_ = 0;
  int used_ = 0;
};

}  // namespace kdlab
