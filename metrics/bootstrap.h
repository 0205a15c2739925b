#pragma once

// How far scores would move on another sample of the corpus's independent units: documents, or sentences.
// The draws depend only on the seed and the number
// of units, so a system's interval is the same whichever others are resampled with it.

#include <cstdint>
#include <vector>

#include "metrics/counts.h"

namespace kdlab {

/// A system's tallies, indexed by training seed, then unit. Its score is the mean over its seeds.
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

/// Bootstrap intervals over units, one per system. All must have tallies for the same number of
/// units.
std::vector<ScoreIntervals> bootstrap_intervals(const std::vector<SeedTallies>& systems,
                                                const Resampling& resampling = {});

struct PairedDifference {
  double difference = 0;  // F1 of b minus F1 of a
  Interval interval;      // from resampling the same units for both
  double p_value = 1;     // two-sided, from swapping each unit's tallies between the systems at random
};

/// Compares two systems that were scored on the same units, in the same order.
PairedDifference paired_difference(const SeedTallies& a, const SeedTallies& b,
                                   const Resampling& resampling = {});

}  // namespace kdlab
