// A forest of regression trees predicts the scores, and a parameter is credited with the variance that its
// splits remove. Splits need only the order of the values, so linear and log ranges are alike.

#include "framework/sweep/importance.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <random>
#include <span>

namespace kdlab {
namespace {

constexpr int tree_count = 64;
constexpr int tree_depth = 8;

/// A number stands for itself, and any other value for the mean score of its trials.
std::vector<double> ordered_column(const std::vector<ScoredTrial>& trials, const std::string& key) {
  const auto value_of = [&](const ScoredTrial& trial) {
    return trial.values.contains(key) ? trial.values.at(key) : "";
  };
  std::vector<double> column(trials.size());
  std::map<std::string, std::pair<double, int>> totals;
  bool numeric = true;
  for (size_t i = 0; i < trials.size(); ++i) {
    const std::string value = value_of(trials[i]);
    const char* end = value.data() + value.size();
    numeric = numeric && !value.empty() && std::from_chars(value.data(), end, column[i]).ptr == end;
    totals[value].first += trials[i].score;
    ++totals[value].second;
  }
  if (numeric) return column;
  std::vector<std::pair<double, std::string>> by_mean;  // values with equal means must stay apart
  by_mean.reserve(totals.size());
  for (const auto& [value, total] : totals) by_mean.emplace_back(total.first / total.second, value);
  std::ranges::sort(by_mean);
  for (size_t i = 0; i < trials.size(); ++i) {
    const auto found =
        std::ranges::find(by_mean, value_of(trials[i]), [](auto& entry) { return entry.second; });
    column[i] = found - by_mean.begin();
  }
  return column;
}

struct Forest {
  const std::vector<ScoredTrial>& trials;
  std::vector<std::vector<double>> columns;  // by parameter, then trial
  std::vector<double> weights;               // by trial, drawn afresh for each tree
  std::vector<double> gains;                 // by parameter
  std::mt19937_64 random;

  void sort_by(std::span<size_t> rows, size_t parameter) const {
    std::ranges::sort(rows, {}, [&](size_t row) { return columns[parameter][row]; });
  }

  void grow(std::span<size_t> rows, int depth) {
    double weight = 0;
    double sum = 0;
    for (const size_t row : rows) {
      weight += weights[row];
      sum += weights[row] * trials[row].score;
    }
    struct {
      double gain = 1e-18;  // above rounding errors
      size_t parameter = 0;
      size_t left = 0;
    } best;
    const size_t first = random();  // so that ties favour no parameter
    for (size_t turn = 0; turn < columns.size(); ++turn) {
      const size_t parameter = (first % columns.size() + turn) % columns.size();
      sort_by(rows, parameter);
      double left_weight = 0;
      double left_sum = 0;
      for (size_t left = 1; left < rows.size(); ++left) {
        const size_t row = rows[left - 1];
        left_weight += weights[row];
        left_sum += weights[row] * trials[row].score;
        if (columns[parameter][row] == columns[parameter][rows[left]]) continue;
        const double step = left_sum / left_weight - (sum - left_sum) / (weight - left_weight);
        const double gain = step * step * left_weight * (weight - left_weight) / weight;
        if (gain > best.gain * (1 + 1e-9)) best = {gain, parameter, left};
      }
    }
    if (best.left == 0) return;
    gains[best.parameter] += best.gain;
    if (depth == 1) return;
    sort_by(rows, best.parameter);
    grow(rows.first(best.left), depth - 1);
    grow(rows.subspan(best.left), depth - 1);
  }
};

}  // namespace

std::vector<Importance> parameter_importance(const std::vector<ScoredTrial>& trials) {
  if (trials.size() < 3) return {};
  std::vector<Importance> importances;
  Forest forest{.trials = trials, .weights = std::vector<double>(trials.size())};
  for (const auto& [key, value] : trials[0].values) {
    importances.push_back({key});
    forest.columns.push_back(ordered_column(trials, key));
    forest.gains.push_back(0);
  }
  std::vector<size_t> rows(trials.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (int tree = 0; tree < tree_count; ++tree) {
    // Weights in place of resampling keep every trial in every tree, which matters when there are few.
    for (double& weight : forest.weights) weight = 0.01 + std::exponential_distribution()(forest.random);
    forest.grow(rows, tree_depth);
  }
  const double total = std::reduce(forest.gains.begin(), forest.gains.end());
  if (total == 0) return {};
  for (size_t i = 0; i < importances.size(); ++i) importances[i].share = forest.gains[i] / total;
  std::ranges::stable_sort(importances, std::greater(), &Importance::share);
  return importances;
}

}  // namespace kdlab
