#pragma once

#include <chrono>
#include <memory>

#include "framework/store/labeller_folder.h"

namespace indicators {
class ProgressBar;
}

namespace kdlab {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Shows a training on stderr: as a bar on a terminal, else as a line now and then.
class Progress {
 public:
  /// `record` must outlive this.
  Progress(const LabellerRecord& record, int first_step);
  ~Progress();

  /// Whether it is time to show() again.
  bool due() const;
  void show(int step, double loss);

 private:
  const LabellerRecord& record_;
  int first_step_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
  bool has_shown_ = false;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace kdlab
