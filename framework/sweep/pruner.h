#pragma once

#include <string>
#include <vector>

#include "framework/store/labeller_folder.h"

namespace kdlab {

struct PrunerConfig {
  std::string method = "none";  // or "median", "halving"
  double after = 0.25;          // the share of a schedule before which nothing is pruned
  int peers = 3;                // nor while there are fewer others to compare with
  int reduction = 3;            // halving keeps one in so many, at each so many times longer training
};

/// One trial's labellers for one task, one per seed that has begun.
using Curves = std::vector<LabellerRecord>;

/// The share of its schedule at which the labeller in training was last scored; 0 if none is in training.
double training_progress(const Curves& curves);

/// Whether a trial has fallen behind, now that it has come from progress `judged` to its present one.
/// Trials are compared at equal shares of their schedules, by their best develop F1 so far, averaged over
/// seeds. A labeller that trials share counts once and is never compared with itself, so `all` may hold
/// `own`.
bool should_prune(const PrunerConfig& pruner, const Curves& own, double judged,
                  const std::vector<Curves>& all);

}  // namespace kdlab
