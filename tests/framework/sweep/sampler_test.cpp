#include "framework/sweep/sampler.h"

#include <algorithm>
#include <array>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numbers>
#include <random>
#include <set>

#include "datasets/io/files.h"
#include "tests/support/support.h"

namespace kdlab {
namespace {

using Objective = std::function<double(const Values&)>;

std::vector<Observation> search(const SamplerConfig& sampler, const Space& space, size_t trials,
                                const Objective& score) {
  std::vector<Observation> history;
  while (history.size() < trials) {
    const auto values = next_values(sampler, space, history);
    if (!values) break;
    history.push_back({*values, score(*values)});
  }
  return history;
}

double flat(const Values& /*values*/) { return 0; }

double branin(const Values& values) {
  using std::numbers::pi;
  const double x = std::stod(values[0]);
  const double valley = std::stod(values[1]) - 5.1 / (4 * pi * pi) * x * x + 5 / pi * x - 6;
  return valley * valley + 10 * (1 - 1 / (8 * pi)) * std::cos(x) + 10;
}

double hartmann6(const Values& values) {
  using Rows = std::array<std::array<double, 6>, 4>;
  constexpr std::array weights = {1.0, 1.2, 3.0, 3.2};
  constexpr Rows widths = {{{10, 3, 17, 3.5, 1.7, 8},
                            {0.05, 10, 17, 0.1, 8, 14},
                            {3, 3.5, 1.7, 10, 17, 8},
                            {17, 8, 0.05, 10, 0.1, 14}}};
  constexpr Rows centres = {{{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
                             {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
                             {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
                             {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}}};
  double sum = 0;
  for (int i = 0; i < 4; ++i) {
    double depth = 0;
    for (int j = 0; j < 6; ++j) depth += widths[i][j] * std::pow(std::stod(values[j]) - centres[i][j], 2);
    sum -= weights[i] * std::exp(-depth);
  }
  return sum;
}

/// Over 50 seeds, of the least value in 100 trials.
double median_minimum(const std::string& method, const Space& space, const Objective& function) {
  std::vector<double> minima;
  for (int seed = 0; seed < 50; ++seed) {
    const auto history =
        search({method, seed}, space, 100, [&](const Values& values) { return -function(values); });
    minima.push_back(-*std::ranges::max(history, {}, &Observation::score).score);
  }
  std::ranges::sort(minima);
  return (minima[24] + minima[25]) / 2;
}

TEST_CASE("TPE does as well as Optuna's on Branin and Hartmann-6") {
  REQUIRE(branin({"3.14159265", "2.275"}) == Catch::Approx(0.397887));
  REQUIRE(hartmann6({"0.20169", "0.150011", "0.476874", "0.275332", "0.311652", "0.6573"}) ==
          Catch::Approx(-3.32237));
  const auto optuna = nlohmann::json::parse(read_file(test::source_path("tests/references/optuna_tpe.json")));
  const auto compare = [&](const std::string& name, const Space& space, const Objective& function) {
    // The 18th and 33rd of 50 sorted values enclose the true median with 97% confidence.
    const double within_noise = optuna[name]["best"][32];
    CAPTURE(name, optuna[name]["median"].get<double>());
    CHECK(median_minimum("tpe", space, function) <= within_noise);
    CHECK(median_minimum("random", space, function) > within_noise);
  };
  compare("branin", {{.low = -5, .high = 10}, {.low = 0, .high = 15}}, branin);
  compare("hartmann6", Space(6, {.low = 0, .high = 1}), hartmann6);
}

TEST_CASE("TPE settles on the best choice, integer and order of magnitude") {
  const Space space = {{.choices = {"a", "b", "c", "d"}},
                       {.low = 1, .high = 20, .integer = true},
                       {.low = 1e-7, .high = 1e-1, .log = true}};
  const auto score = [](const Values& values) {
    return (values[0] == "c") - std::abs(std::stod(values[1]) - 14) / 5 -
           std::abs(std::log10(std::stod(values[2])) + 5);
  };
  int found = 0;
  for (int seed = 0; seed < 20; ++seed) {
    found += std::ranges::max(search({"tpe", seed}, space, 80, score), {}, &Observation::score).score > 0.9;
  }
  CHECK(found >= 12);  // 80 random trials would in one search of 30
}

TEST_CASE("every sampler visits each combination of a finite space once") {
  const std::string method = GENERATE("grid", "random", "tpe");
  const Space space = {{.choices = {"true", "false"}}, {.low = 1, .high = 9, .log = true, .integer = true}};
  std::set<Values> expected;
  for (int n = 1; n <= 9; ++n) {
    for (const char* choice : {"true", "false"}) expected.insert({choice, std::to_string(n)});
  }
  const auto history = search({method}, space, 100, flat);
  CHECK(history.size() == 18);
  for (const Observation& trial : history) CHECK(expected.erase(trial.values) == 1);
}

TEST_CASE("TPE goes on when no trial has a score") {
  const Space space = {{.low = 0, .high = 1}};
  std::vector<Observation> history;
  while (history.size() < 15) history.push_back({next_values({}, space, history).value()});
  CHECK(history[13].values != history[14].values);
}

TEST_CASE("random trials follow from the seed, and spread evenly over a log range") {
  const Space space = {{.low = 1e-6, .high = 1e-2, .log = true}};
  const auto history = search({"random", 3}, space, 800, flat);
  CHECK(search({"random", 3}, space, 5, flat).back().values == history[4].values);
  CHECK(search({"random", 4}, space, 5, flat).back().values != history[4].values);
  std::array<int, 4> decades{};
  for (const Observation& trial : history) ++decades.at(std::log10(std::stod(trial.values[0])) + 6);
  for (const int count : decades) CHECK(std::abs(count - 200) < 50);
}

TEST_CASE("a value lies in its range and near its position") {
  std::mt19937 random(1);
  std::uniform_real_distribution uniform;
  for (int i = 0; i < 2000; ++i) {
    const double low = std::pow(10, 8 * uniform(random) - 6);
    const SweepParameter range{
        .low = low, .high = low * (1 + std::pow(10, 8 * uniform(random) - 5)), .log = i % 2 == 0};
    const double position = i % 5 == 0 ? std::round(uniform(random)) : uniform(random);
    const std::string value = value_at(range, position);
    CAPTURE(range.low, range.high, position, value);
    REQUIRE((std::stod(value) >= range.low && std::stod(value) <= range.high));
    REQUIRE(std::abs(position_of(range, value) - position) <= 1e-4);
  }
}

}  // namespace
}  // namespace kdlab
