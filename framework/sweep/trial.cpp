#include "framework/sweep/trial.h"

#include <algorithm>
#include <format>
#include <numeric>

namespace kdlab {

std::optional<double> Trial::score() const {
  if (scores.empty()) return std::nullopt;
  return std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size();
}

void conclude(Trial& trial, const std::vector<Run>& runs, const Metric& objective) {
  for (const Status worst :
       {Status::diverged, Status::pruned, Status::interrupted, Status::failed, Status::running}) {
    if (const auto run = std::ranges::find(runs, worst, &Run::status); run != runs.end()) {
      trial.status = worst;
      trial.message = run->message;
      return;
    }
  }
  if (!runs.front().score("develop", objective)) {
    trial.status = Status::failed;
    trial.message = std::format("its corpus has no score for {}", objective.name);
    return;
  }
  trial.status = Status::finished;
  for (const Run& run : runs) trial.scores.push_back(run.score("develop", objective)->f1());
}

}  // namespace kdlab
