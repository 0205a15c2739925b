#pragma once

// How far scores would move on another sample of sentences. The draws depend only on the seed and the number
// of sentences, so a system's interval is the same whichever others are resampled with it.

#include <cstdint>
#include <vector>

namespace kdlab {

/// The three sums that precision, recall and F1 follow from; each is 0 where its denominator is.
struct Tally {
  double credit = 0;  // correct answers, with half for each partial one
  double predicted = 0;
  double gold = 0;

  double precision() const { return predicted > 0 ? credit / predicted : 0; }
  double recall() const { return gold > 0 ? credit / gold : 0; }
  double f1() const { return predicted + gold > 0 ? 2 * credit / (predicted + gold) : 0; }
  Tally& operator+=(const Tally& other);
};

/// A system's tallies, indexed by training seed, then sentence. Its score is the mean over its seeds.
using SeedTallies = std::vector<std::vector<Tally>>;

struct Resampling {
  int resamples = 10'000;
  std::uint64_t seed = 1;
};

/// A 95% percentile interval.
struct Interval {
  double low = 0;
  double high = 0;
};

struct ScoreIntervals {
  Interval precision;
  Interval recall;
  Interval f1;
};

/// Bootstrap intervals over sentences, one per system. All must have tallies for the same number of
/// sentences.
std::vector<ScoreIntervals> bootstrap_intervals(const std::vector<SeedTallies>& systems,
                                                const Resampling& resampling = {});

struct PairedDifference {
  double difference = 0;  // F1 of b minus F1 of a
  Interval interval;      // from resampling the same sentences for both
  double p_value = 1;     // two-sided, from swapping each sentence's tallies between the systems at random
};

/// Compares two systems that were scored on the same sentences, in the same order.
PairedDifference paired_difference(const SeedTallies& a, const SeedTallies& b,
                                   const Resampling& resampling = {});

}  // namespace kdlab
