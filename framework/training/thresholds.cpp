#include "framework/training/thresholds.h"

#include <algorithm>

namespace kdlab {
namespace {

constexpr int threshold_steps = 20;

double threshold_at(int step) { return static_cast<double>(step) / threshold_steps; }

/// Each threshold counts with its two neighbours, since a small develop set gives a jagged curve. Of equals
/// the one nearest to even odds wins.
double best_threshold(const Metric& metric, const TrainingJob& job, Documents predicted) {
  const Documents gold = develop_for(job, metric.task);
  std::vector<double> f1(threshold_steps);
  for (int step = 1; step < threshold_steps; ++step) {
    const auto too_unsure = [&](const auto& found) { return found.confidence < threshold_at(step); };
    for (Document& document : predicted) {
      std::erase_if(document.relations, too_unsure);
      if (metric.task == Task::entities) std::erase_if(document.entities, too_unsure);
    }
    f1[step] = total_of(score_documents(metric, gold, predicted, job.card.symmetric)).tally().f1();
  }
  const auto merit = [&](int step) {
    return std::pair(f1[step - 1] + f1[step] + f1[step + 1], -std::abs(2 * step - threshold_steps));
  };
  int best = 2;
  for (int step = 3; step + 1 < threshold_steps; ++step) best = merit(step) > merit(best) ? step : best;
  return threshold_at(best);
}

}  // namespace

HeadSettings fit_thresholds(const Network& network, const TrainingJob& job) {
  HeadSettings fitted;
  for (const Task task : {Task::entities, Task::end_to_end, Task::relations}) {
    if (task != Task::entities && job.card.types.empty()) break;
    // The challenge's metric of both pools entities with relations, and would starve the relations.
    const Metric& metric = main_metric(task == Task::end_to_end ? Protocol::standard : job.protocol, task);
    double& threshold = fitted[threshold_name(task)] = threshold_at(1);
    threshold = best_threshold(metric, job, answer_develop(network, job, {fitted, task}));
  }
  return fitted;
}

}  // namespace kdlab
