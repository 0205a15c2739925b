#pragma once

#include <cstdint>
#include <ostream>

namespace kdlab {

/// Shows how far a download is: as a bar on a terminal, and elsewhere as a line for each quarter. Small files
/// show nothing.
class DownloadProgress {
 public:
  DownloadProgress(std::ostream& out, bool terminal) : out_(out), terminal_(terminal) {}
  ~DownloadProgress();
  DownloadProgress(const DownloadProgress&) = delete;
  DownloadProgress& operator=(const DownloadProgress&) = delete;

  /// In bytes. `total` is 0 while it is unknown.
  void show(std::int64_t done, std::int64_t total);

 private:
  std::ostream& out_;
  bool terminal_;
  int percent_ = -1;  // the last that was shown
};

}  // namespace kdlab
