#include "metrics/bootstrap.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace kdlab {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Random = std::mt19937_64;  // its output is fixed by the standard, unlike that of the distributions

/// [3 * runs, units]: credit, predicted and gold of every seed of every system, in order.
MatrixXd stack_tallies(const std::vector<SeedTallies>& systems) {
  Index runs = 0;
  for (const SeedTallies& system : systems) {
    if (system.empty()) throw std::invalid_argument("a system to resample has no runs");
    runs += std::ssize(system);
  }
  MatrixXd stacked(3 * runs, systems[0][0].size());
  Index row = 0;
  for (const SeedTallies& system : systems) {
    for (const auto& run : system) {
      if (std::ssize(run) != stacked.cols())
        throw std::invalid_argument("the runs to resample differ in length");
      for (Index i = 0; i < stacked.cols(); ++i) {
        stacked.col(i).segment<3>(row) << run[i].credit, run[i].predicted, run[i].gold;
      }
      row += 3;
    }
  }
  return stacked;
}

/// How often each unit is drawn, with replacement.
void draw_units(Random& random, Eigen::Ref<Eigen::VectorXd> weights) {
  const auto count = static_cast<std::uint64_t>(weights.size());
  weights.setZero();
  for (std::uint64_t i = 0; i < count; ++i) weights[static_cast<Index>((random() >> 32) * count >> 32)] += 1;
}

/// 1 for each unit that changes sides, by the toss of a coin.
void draw_swaps(Random& random, Eigen::Ref<Eigen::VectorXd> weights) {
  for (double& weight : weights) weight = static_cast<double>(random() >> 63);
}

/// Calls `use(resample, sums)` with each resample's weighted sums of the stacked tallies.
/// They are one matrix product, taken in blocks so that memory does not grow with the resamples.
template <class Draw, class Use>
void for_each_resample(const MatrixXd& stacked, const Resampling& resampling, Draw draw, Use use) {
  if (resampling.resamples < 1) throw std::invalid_argument("resampling needs at least one resample");
  constexpr int block = 64;
  Random random(resampling.seed);
  MatrixXd weights(stacked.cols(), block);
  MatrixXd sums(stacked.rows(), block);
  for (int first = 0; first < resampling.resamples; first += block) {
    for (int i = 0; i < block; ++i) draw(random, weights.col(i));
    sums.noalias() = stacked * weights;
    for (int i = 0; i < block && first + i < resampling.resamples; ++i) use(first + i, sums.col(i).data());
  }
}

Tally tally_at(const double* sums, Index run) {
  return {sums[3 * run], sums[3 * run + 1], sums[3 * run + 2]};
}

double mean_score(const double* sums, Index first_run, Index runs, double (Tally::*score)() const) {
  double total = 0;
  for (Index run = first_run; run < first_run + runs; ++run) total += (tally_at(sums, run).*score)();
  return total / static_cast<double>(runs);
}

/// Interpolates between neighbours, as NumPy does by default. Reorders the values.
double quantile(Eigen::Ref<ArrayXd> values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  double* const end = values.data() + values.size();
  double* const below = values.data() + static_cast<Index>(position);
  std::nth_element(values.data(), below, end);
  return below + 1 == end ? *below
                          : std::lerp(*below, *std::min_element(below + 1, end), std::fmod(position, 1));
}

Interval central_interval(ArrayXd values) { return {quantile(values, 0.025), quantile(values, 0.975)}; }

}  // namespace

std::vector<ScoreIntervals> bootstrap_intervals(const std::vector<SeedTallies>& systems,
                                                const Resampling& resampling) {
  if (systems.empty()) return {};
  Eigen::ArrayXXd scores(std::max(resampling.resamples, 0), 3 * systems.size());
  for_each_resample(stack_tallies(systems), resampling, draw_units, [&](int resample, const double* sums) {
    Index run = 0;
    Index column = 0;
    for (const SeedTallies& system : systems) {
      for (const auto score : {&Tally::precision, &Tally::recall, &Tally::f1}) {
        scores(resample, column++) = mean_score(sums, run, std::ssize(system), score);
      }
      run += std::ssize(system);
    }
  });
  std::vector<ScoreIntervals> intervals;
  for (Index i = 0; i < scores.cols(); i += 3) {
    intervals.push_back({central_interval(scores.col(i)), central_interval(scores.col(i + 1)),
                         central_interval(scores.col(i + 2))});
  }
  return intervals;
}

PairedDifference paired_difference(const SeedTallies& a, const SeedTallies& b, const Resampling& resampling) {
  const MatrixXd stacked = stack_tallies({a, b});
  const Eigen::VectorXd totals = stacked.rowwise().sum();
  const Index seeds_a = std::ssize(a);
  const Index seeds_b = std::ssize(b);
  const auto gain = [&](const double* sums) {
    return mean_score(sums, seeds_a, seeds_b, &Tally::f1) - mean_score(sums, 0, seeds_a, &Tally::f1);
  };
  const double observed = gain(totals.data());

  ArrayXd gains(std::max(resampling.resamples, 0));
  for_each_resample(stacked, resampling, draw_units,
                    [&](int i, const double* sums) { gains[i] = gain(sums); });

  // Seeds are paired in rotation until each has had equal weight, so without swaps this gives `observed`.
  const Index pairs = std::lcm(seeds_a, seeds_b);
  int as_extreme = 0;
  for_each_resample(stacked, resampling, draw_swaps, [&](int, const double* swapped) {
    const auto f1_after = [&](Index run, Index other) {
      const auto sum = [&](Index k) {
        return totals[3 * run + k] - swapped[3 * run + k] + swapped[3 * other + k];
      };
      return Tally{sum(0), sum(1), sum(2)}.f1();
    };
    double total = 0;
    for (Index pair = 0; pair < pairs; ++pair) {
      const Index of_a = pair % seeds_a;
      const Index of_b = seeds_a + pair % seeds_b;
      total += f1_after(of_b, of_a) - f1_after(of_a, of_b);
    }
    constexpr double rounding = 1e-12;  // ties must count, however they were summed
    as_extreme += std::abs(total / static_cast<double>(pairs)) >= std::abs(observed) - rounding ? 1 : 0;
  });
  return {observed, central_interval(gains), (as_extreme + 1.0) / (resampling.resamples + 1.0)};
}

}  // namespace kdlab
