#include "framework/download/download_progress.h"

#include <algorithm>
#include <format>
#include <string>

namespace kdlab {

DownloadProgress::~DownloadProgress() {
  if (terminal_ && percent_ >= 0) out_ << '\n';
}

void DownloadProgress::show(std::int64_t done, std::int64_t total) {
  constexpr std::int64_t megabyte = 1'000'000;
  constexpr int bar_width = 25;
  if (total < (terminal_ ? 1 : 20) * megabyte) return;
  const int step = terminal_ ? 1 : 25;
  const int percent = 100 * std::min(done, total) / total / step * step;
  if (percent <= percent_ || (percent == 0 && !terminal_)) return;
  percent_ = percent;
  if (terminal_) out_ << std::format("\r  [{:<{}}]", std::string(percent * bar_width / 100, '='), bar_width);
  out_ << std::format(" {:3}% of {} MB{}", percent, total / megabyte, terminal_ ? "" : "\n") << std::flush;
}

}  // namespace kdlab
