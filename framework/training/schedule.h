#pragma once

#include "framework/config/config.h"
#include "framework/models/example.h"

namespace kdlab {

/// What happens at each step, as a function of its number and the seed alone, so that a run resumes anywhere.
/// A step's number is the count of steps done before it.
class Schedule {
 public:
  /// `examples` must outlive this. Each epoch has all that are not optional, and a fresh `keep` of the
  /// others.
  Schedule(const TrainingConfig& config, const Examples& examples, double keep, std::int64_t seed);

  int steps() const { return steps_; }
  std::vector<const Example*> batch(int step);
  /// The share of the learning rate: it rises linearly from 0 over the warm-up, then falls linearly to 0.
  double rate_share(int step) const;
  /// For the step's dropout masks.
  std::uint64_t seed(int step) const;
  /// Whether develop is scored once this many steps are done.
  bool evaluates_after(int done) const;

 private:
  TrainingConfig config_;
  std::int64_t seed_;
  std::vector<const Example*> required_;
  std::vector<const Example*> optional_;
  int kept_ = 0;
  int batch_size_ = 0;  // in examples
  int steps_per_epoch_ = 0;
  int steps_ = 0;
  int epoch_ = -1;
  std::vector<const Example*> order_;  // of epoch_
};

}  // namespace kdlab
