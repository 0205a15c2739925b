#include "framework/sweep/pruner.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace kdlab {
namespace {

constexpr double rounding_slack = 1e-9;

/// Averaged over the seeds that have come so far; none if none has.
std::optional<double> best_f1_until(const Curves& curves, double progress) {
  double sum = 0;
  int seeds = 0;
  for (const LabellerRecord& labeller : curves) {
    const double step = progress * labeller.steps;
    if (labeller.curve.empty()) continue;
    // One that ran out of patience has come as far as it ever will.
    if (!labeller.finished && labeller.curve.back().step < std::floor(step + rounding_slack)) continue;
    std::optional<double> best;
    for (const CurvePoint& point : labeller.curve) {
      if (point.step <= std::ceil(step - rounding_slack)) best = std::max(best.value_or(0), point.f1);
    }
    sum += best.value_or(0);
    seeds += best.has_value();
  }
  return seeds > 0 ? std::optional(sum / seeds) : std::nullopt;
}

bool passed_rung(const PrunerConfig& pruner, double from, double to) {
  double rung = pruner.after;
  while (rung <= from + rounding_slack) rung *= pruner.reduction;
  return rung <= to + rounding_slack;
}

}  // namespace

double training_progress(const Curves& curves) {
  double progress = 0;
  for (const LabellerRecord& labeller : curves) {
    if (labeller.finished || labeller.curve.empty() || labeller.curve.back().step >= labeller.steps) continue;
    progress = std::max(progress, 1.0 * labeller.curve.back().step / labeller.steps);
  }
  return progress;
}

bool should_prune(const PrunerConfig& pruner, const Curves& own, double judged,
                  const std::vector<Curves>& all) {
  const double progress = training_progress(own);
  const bool median = pruner.method == "median";
  if (pruner.method == "none" || progress == judged || progress + rounding_slack < pruner.after) return false;
  if (!median && !passed_rung(pruner, judged, progress)) return false;

  std::set<std::string> counted;
  for (const LabellerRecord& labeller : own) counted.insert(labeller.id);
  std::vector<double> peers;
  for (const Curves& other : all) {
    Curves fresh;
    for (const LabellerRecord& labeller : other) {
      if ((labeller.finished || !median) && counted.insert(labeller.id).second) fresh.push_back(labeller);
    }
    if (const auto f1 = best_f1_until(fresh, progress)) peers.push_back(*f1);
  }
  const size_t count = peers.size();
  if (count < pruner.peers) return false;
  std::ranges::sort(peers, std::greater());
  const size_t kept = std::max<size_t>(1, (count + 1) / pruner.reduction);
  return *best_f1_until(own, progress) <
         (median ? (peers[(count - 1) / 2] + peers[count / 2]) / 2 : peers[kept - 1]);
}

}  // namespace kdlab
