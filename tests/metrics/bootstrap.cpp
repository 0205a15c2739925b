#include "metrics/bootstrap.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

using Catch::Matchers::WithinAbs;

SeedTallies recorded_tallies(const nlohmann::json& rows) {
  SeedTallies tallies(1);
  for (const auto& row : rows) tallies[0].push_back({row[0], row[1], row[2]});
  return tallies;
}

/// A system that finds each gold item of sentence i with the probability `ease[i]`.
SeedTallies simulated_system(std::mt19937& random, const std::vector<double>& ease, int seeds) {
  SeedTallies tallies(seeds);
  for (auto& run : tallies) {
    for (std::size_t i = 0; i < ease.size(); ++i) {
      const int gold = 1 + static_cast<int>(i % 12);
      const double found = std::binomial_distribution(gold, ease[i])(random);
      run.push_back({found, found + static_cast<double>(random() % 4), static_cast<double>(gold)});
    }
  }
  return tallies;
}

std::vector<double> simulated_ease(std::mt19937& random) {
  std::vector<double> ease(100);
  for (double& one : ease) one = std::uniform_real_distribution(0.2, 0.9)(random);
  return ease;
}

void check_interval(const Interval& interval, const nlohmann::json& expected) {
  // About four standard errors of a 2.5% quantile of 10,000 resamples; a 90% interval would be 0.005 off.
  CHECK_THAT(interval.low, WithinAbs(expected[0].get<double>(), 0.002));
  CHECK_THAT(interval.high, WithinAbs(expected[1].get<double>(), 0.002));
}

TEST_CASE("intervals and the paired test agree with SciPy's") {
  const auto scipy =
      nlohmann::json::parse(read_file(test::source_path("tests/references/bootstrap.scipy.json")));
  const SeedTallies a = recorded_tallies(scipy["a"]);
  const ScoreIntervals intervals = bootstrap_intervals({a}).front();
  check_interval(intervals.precision, scipy["intervals_of_a"][0]);
  check_interval(intervals.recall, scipy["intervals_of_a"][1]);
  check_interval(intervals.f1, scipy["intervals_of_a"][2]);

  const PairedDifference paired = paired_difference(a, recorded_tallies(scipy["b"]));
  CHECK_THAT(paired.difference, WithinAbs(scipy["difference"].get<double>(), 1e-12));
  check_interval(paired.interval, scipy["interval"]);
  CHECK_THAT(paired.p_value, WithinAbs(scipy["p"].get<double>(), 0.005));
}

TEST_CASE("the paired test rejects about 5% of equal systems") {
  constexpr int pairs = 1000;
  std::mt19937 random(1);
  for (const auto& [seeds_a, seeds_b] : {std::pair(1, 1), std::pair(3, 2)}) {
    int rejected = 0;
    for (int i = 0; i < pairs; ++i) {
      const std::vector<double> ease = simulated_ease(random);
      const SeedTallies a = simulated_system(random, ease, seeds_a);
      const SeedTallies b = simulated_system(random, ease, seeds_b);
      rejected += paired_difference(a, b, {319, random()}).p_value <= 0.05 ? 1 : 0;
    }
    CHECK_THAT(static_cast<double>(rejected) / pairs, WithinAbs(0.05, 0.02));  // three standard errors
  }
}

TEST_CASE("a system does not differ from itself, and sides can be swapped") {
  std::mt19937 random(2);
  const SeedTallies a = simulated_system(random, simulated_ease(random), 3);
  const SeedTallies b = simulated_system(random, std::vector(100, 0.9), 2);
  const PairedDifference same = paired_difference(a, a);
  CHECK(same.p_value == 1);
  CHECK((same.interval.low == 0 && same.interval.high == 0));

  const PairedDifference forth = paired_difference(a, b);
  const PairedDifference back = paired_difference(b, a);
  CHECK(forth.interval.low > 0);
  CHECK(forth.p_value == 1.0 / 10'001);
  CHECK(back.p_value == forth.p_value);
  CHECK_THAT(back.interval.high, WithinAbs(-forth.interval.low, 1e-12));
}

TEST_CASE("an interval depends on the seed, and not on the other systems") {
  std::mt19937 random(3);
  const SeedTallies a = simulated_system(random, simulated_ease(random), 2);
  const SeedTallies b = simulated_system(random, simulated_ease(random), 1);
  CHECK(bootstrap_intervals({b, a})[1].f1.low == bootstrap_intervals({a})[0].f1.low);
  CHECK(bootstrap_intervals({a}, {.seed = 2})[0].f1.low != bootstrap_intervals({a})[0].f1.low);
}

TEST_CASE("a group's score is the mean of its seeds' scores") {
  // Pooling the two seeds' counts would give 2/3.
  const Interval f1 = bootstrap_intervals({{{{1, 1, 1}}, {{0, 0, 1}}}}).front().f1;
  CHECK((f1.low == 0.5 && f1.high == 0.5));
}

TEST_CASE("resampling takes empty counts and refuses unequal lengths") {
  CHECK(bootstrap_intervals({SeedTallies(1, std::vector<Tally>(5))}).front().f1.high == 0);
  CHECK(paired_difference(SeedTallies(1), SeedTallies(1)).p_value == 1);
  CHECK_THROWS(
      paired_difference(SeedTallies(1, std::vector<Tally>(5)), SeedTallies(1, std::vector<Tally>(4))));
}

}  // namespace
}  // namespace kdlab
