#include "framework/training/progress.h"

#include <unistd.h>

#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace kdlab {

Progress::Progress(const LabellerRecord& record, int first_step) : record_(record), first_step_(first_step) {
  if (!isatty(STDERR_FILENO)) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{12}, option::PrefixText{record.task + ' '}, option::MaxProgress{record.steps + 1},
      option::Stream{std::cerr});
}

Progress::~Progress() {
  if (bar_) std::cerr << '\n';
}

// The first line comes early, to say how long training will take.
bool Progress::due() const { return since_shown_.seconds() > (bar_ ? 0.5 : has_shown_ ? 60 : 10); }

void Progress::show(int step, double loss) {
  since_shown_ = {};
  has_shown_ = true;
  std::string text = std::format("{}/{} loss {:.3f}", step, record_.steps, loss);
  if (!record_.curve.empty()) text += std::format(" develop F1 {:.3f}", record_.curve.back().f1);
  if (step > first_step_ && step < record_.steps) {
    const double left = since_start_.seconds() / (step - first_step_) * (record_.steps - step);
    text += std::format(" {:%T} left", std::chrono::seconds(static_cast<long>(left)));
  }
  if (bar_) {
    bar_->set_option(indicators::option::PostfixText{text});
    bar_->set_progress(step);
  } else {
    std::cerr << record_.task + ' ' + text + '\n';
  }
}

}  // namespace kdlab
