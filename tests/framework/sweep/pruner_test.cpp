#include "framework/sweep/pruner.h"

#include <catch2/catch_test_macros.hpp>

namespace kdlab {
namespace {

/// A labeller that is scored four times in all, and has been as often as it has scores.
LabellerRecord curve_of(const std::string& id, const std::vector<double>& scores, int steps = 100) {
  LabellerRecord record{.id = id, .steps = steps, .finished = scores.size() == 4};
  for (int i = 0; i < scores.size(); ++i)
    record.curve.push_back({.step = (i + 1) * steps / 4, .f1 = scores[i]});
  return record;
}

// The medians are 0.2, 0.4, 0.6 and 0.7.
const std::vector<Curves> three_peers = {{curve_of("a", {0.1, 0.3, 0.5, 0.6})},
                                         {curve_of("b", {0.2, 0.4, 0.6, 0.7}, 1001)},
                                         {curve_of("c", {0.3, 0.5, 0.7, 0.8}, 38)}};

TEST_CASE("median pruning compares the best score so far at equal shares of the schedule") {
  const auto pruned = [](const std::vector<double>& scores, const PrunerConfig& pruner = {"median"}) {
    return should_prune(pruner, {curve_of("own", scores)}, 0, three_peers);
  };
  CHECK(pruned({0.19}));
  CHECK_FALSE(pruned({0.2}));
  CHECK(pruned({0.25, 0.39}));
  CHECK_FALSE(pruned({0.45, 0.1}));
  CHECK_FALSE(pruned({}));
  CHECK_FALSE(pruned({0, 0, 0, 0}));
  CHECK_FALSE(pruned({0}, {"none"}));
  CHECK_FALSE(pruned({0}, {.method = "median", .after = 0.5}));
  CHECK_FALSE(pruned({0}, {.method = "median", .peers = 4}));
}

TEST_CASE("pruning averages seeds, and counts a shared labeller once") {
  CHECK(should_prune({"median"}, {curve_of("s1", {0.1, 1, 1, 1}), curve_of("s2", {0.25})}, 0, three_peers));
  CHECK_FALSE(should_prune({"median"}, {curve_of("s1", {0.3, 0.3, 0.3, 0.3}), curve_of("s2", {0.15})}, 0,
                           three_peers));
  const Curves own = {curve_of("own", {0})};
  CHECK_FALSE(should_prune({"halving"}, own, 0, {three_peers[0], three_peers[0], three_peers[1], own}));
}

TEST_CASE("halving keeps the best share at each rung, and judges nowhere else") {
  const PrunerConfig halving{.method = "halving", .reduction = 2};  // rungs at 0.25 and 0.5; two of four stay
  const auto pruned = [&](const std::vector<double>& scores, double judged) {
    return should_prune(halving, {curve_of("own", scores)}, judged, three_peers);
  };
  CHECK(pruned({0.15}, 0));
  CHECK_FALSE(pruned({0.25}, 0));
  CHECK_FALSE(pruned({0.15}, 0.25));
  CHECK(pruned({0.25, 0.35}, 0.25));
  CHECK_FALSE(pruned({0.25, 0.45, 0.45}, 0.5));
  CHECK(should_prune({.method = "halving", .reduction = 4}, {curve_of("own", {0.25})}, 0, three_peers));

  const std::vector<Curves> unfinished = {
      {curve_of("a", {0.5})}, {curve_of("b", {0.5})}, {curve_of("c", {0.5})}};
  CHECK(should_prune(halving, {curve_of("own", {0})}, 0, unfinished));
  CHECK_FALSE(should_prune({"median"}, {curve_of("own", {0})}, 0, unfinished));
}

}  // namespace
}  // namespace kdlab
