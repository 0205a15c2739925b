#include "framework/sweep/tpe.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace kdlab {
namespace {

constexpr int candidate_count = 24;
constexpr double good_share = 0.15;
constexpr size_t most_good = 25;

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// A density on the unit cube: a uniform part and a kernel around each point. Along a range a kernel is a
/// truncated normal; among choices it keeps its own or else draws any.
class Parzen {
 public:
  /// The uniform part has weight 1.
  Parzen(const Space& space, const std::vector<Positions>& points, const std::vector<double>& weights)
      : space_(space), points_(points), weights_(weights), redraw_(1.0 / (points.size() + 1)) {
    for (size_t d = 0; d < space.size(); ++d) widths_.push_back(widths_along(d));
    const double total = std::reduce(weights.begin(), weights.end(), 1.0);
    uniform_ = 1 / total;
    for (size_t k = 0; k < points.size(); ++k) {
      double& height = heights_.emplace_back(weights[k] / total);
      for (size_t d = 0; d < space.size(); ++d) {
        if (!space[d].choices.empty()) continue;
        const double width = widths_[d][k];
        const double inside = normal_cdf((1 - points[k][d]) / width) - normal_cdf(-points[k][d] / width);
        height /= inside * width * std::sqrt(2 * std::numbers::pi);
      }
    }
    weights_.push_back(1);
  }

  Positions draw(std::mt19937_64& random) const {
    const size_t k = std::discrete_distribution<size_t>(weights_.begin(), weights_.end())(random);
    std::uniform_real_distribution uniform;
    Positions point(space_.size());
    for (size_t d = 0; d < space_.size(); ++d) {
      if (k == points_.size()) {
        point[d] = uniform(random);
      } else if (!space_[d].choices.empty()) {
        point[d] = uniform(random) < redraw_ ? uniform(random) : points_[k][d];
      } else {
        std::normal_distribution normal(points_[k][d], widths_[d][k]);
        do {
          point[d] = normal(random);
        } while (point[d] < 0 || point[d] > 1);
      }
    }
    return point;
  }

  double density(const Positions& point) const {
    double sum = uniform_;
    for (size_t k = 0; k < points_.size(); ++k) {
      double height = heights_[k];
      double squares = 0;
      for (size_t d = 0; d < space_.size(); ++d) {
        const double distance = std::abs(point[d] - points_[k][d]);
        if (const size_t choices = space_[d].choices.size(); choices > 0) {
          height *= redraw_ + (distance * choices < 0.5 ? (1 - redraw_) * choices : 0);
        } else {
          squares += std::pow(distance / widths_[d][k], 2);
        }
      }
      sum += height * std::exp(-squares / 2);
    }
    return sum;
  }

 private:
  /// A kernel reaches its farther neighbour, and may be narrower the more points there are.
  std::vector<double> widths_along(size_t d) const {
    const size_t count = points_.size();
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t k) { return points_[k][d]; });
    double least = std::max(0.03, 1 / std::pow(count + 1, 1.5));
    if (space_[d].integer) least = std::max(least, 0.5 / (space_[d].high - space_[d].low + 1));
    std::vector<double> widths(count, least);
    for (size_t i = 1; i < count; ++i) {
      const double gap = points_[order[i]][d] - points_[order[i - 1]][d];
      for (const size_t k : {order[i - 1], order[i]}) widths[k] = std::max(widths[k], gap);
    }
    return widths;
  }

  const Space& space_;
  std::vector<Positions> points_;
  std::vector<double> weights_;              // by kernel, then the uniform part's
  double redraw_;                            // the chance that a kernel draws any choice
  std::vector<std::vector<double>> widths_;  // by parameter, then kernel
  std::vector<double> heights_;              // by kernel: its weight over its normalising constant
  double uniform_ = 1;
};

}  // namespace

std::vector<Positions> tpe_candidates(const Space& space, const std::vector<Observation>& history,
                                      std::mt19937_64& random) {
  std::vector<const Observation*> ranked(history.size());
  std::iota(ranked.begin(), ranked.end(), history.data());
  std::ranges::stable_sort(ranked, std::greater(), &Observation::score);
  const size_t scored = std::ranges::count_if(history, [](auto& trial) { return trial.score.has_value(); });
  const size_t good_count =
      std::min({scored, most_good, static_cast<size_t>(std::ceil(good_share * history.size()))});

  std::vector<Positions> good_points;
  std::vector<Positions> other_points;
  for (const Observation* trial : ranked) {
    Positions& point = (good_points.size() < good_count ? good_points : other_points).emplace_back();
    for (size_t d = 0; d < space.size(); ++d) point.push_back(position_of(space[d], trial->values[d]));
  }
  std::vector<double> by_rank(good_count);  // falling evenly, with mean 1
  for (size_t k = 0; k < good_count; ++k) by_rank[k] = 2.0 * (good_count - k) / (good_count + 1);
  const Parzen good(space, good_points, by_rank);
  const Parzen other(space, other_points, std::vector<double>(other_points.size(), 1));

  std::multimap<double, Positions, std::greater<>> by_ratio;
  for (int i = 0; i < candidate_count; ++i) {
    const Positions point = good.draw(random);
    by_ratio.emplace(good.density(point) / other.density(point), point);
  }
  std::vector<Positions> candidates;
  candidates.reserve(candidate_count);
  for (auto& [ratio, point] : by_ratio) candidates.push_back(std::move(point));
  return candidates;
}

}  // namespace kdlab
