#include "framework/sweep/importance.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <format>
#include <random>

namespace kdlab {
namespace {

TEST_CASE("importances are near the shares of the variance of an additive score") {
  std::mt19937 random(1);
  std::uniform_real_distribution uniform;
  std::vector<ScoredTrial> trials;
  for (int i = 0; i < 300; ++i) {
    const double exponent = uniform(random);
    const int choice = i % 4;
    // The terms' variances are 4/12 and 1/9.
    trials.push_back({{{"rate", std::format("{}", std::pow(10, -5 * exponent))},
                       {"kind", std::format("\"k{}\"", choice)},
                       {"idle", std::format("{}", uniform(random))}},
                      4 * std::abs(exponent - 0.5) + choice % 2 * 2.0 / 3});
  }
  const std::vector<Importance> found = parameter_importance(trials);
  REQUIRE(found.size() == 3);
  CHECK(found[0].key == "rate");
  CHECK(found[0].share == Catch::Approx(0.75).margin(0.05));
  CHECK(found[1].key == "kind");
  CHECK(found[1].share == Catch::Approx(0.25).margin(0.05));
  CHECK(found[2].share < 0.02);
}

TEST_CASE("a small grid credits only the parameter that matters, and equal scores none") {
  std::vector<ScoredTrial> trials;
  for (const char* a : {"1", "2"}) {
    for (const char* b : {"true", "false"}) trials.push_back({{{"a", a}, {"b", b}}, *b == 't' ? 0.3 : 0.1});
  }
  const std::vector<Importance> found = parameter_importance(trials);
  CHECK(found.at(0).key == "b");
  CHECK(found.at(0).share == Catch::Approx(1));
  CHECK(parameter_importance({trials[0], trials[1]}).empty());
  for (ScoredTrial& trial : trials) trial.score = 0.3;
  CHECK(parameter_importance(trials).empty());
}

}  // namespace
}  // namespace kdlab
