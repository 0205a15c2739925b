#pragma once

// The results of the eHealth-KD 2021 challenge, and the data they were measured on.

#include <array>
#include <string_view>

#include "metrics/metric.h"

namespace kdlab {

struct PublishedScore {
  double precision;
  double recall;
  double f1;
};

struct PublishedSystem {
  std::string_view name;
  std::array<PublishedScore, 3> scenarios;

  const PublishedScore& score(const Metric& metric) const { return scenarios.at(metric.scenario - 1); }
};

/// From the organisers' leaderboard: in each scenario, the team's run with the best F1.
inline constexpr auto published_systems = std::to_array<PublishedSystem>({
    {"Vicomtech", {{{0.52753, 0.53464, 0.53106}, {0.63098, 0.74706, 0.68413}, {0.54186, 0.28311, 0.37191}}}},
    {"PUCRJ-PUCPR-UFMG",
     {{{0.55669, 0.50276, 0.52835}, {0.71491, 0.69733, 0.70601}, {0.36659, 0.20535, 0.26324}}}},
    {"IXA (the paper)",
     {{{0.46457, 0.53863, 0.49886}, {0.61372, 0.6984, 0.65333}, {0.45357, 0.40948, 0.4304}}}},
    {"uhKD4", {{{0.48529, 0.37431, 0.42264}, {0.51751, 0.53743, 0.52728}, {0.55623, 0.22236, 0.31771}}}},
    {"UH-MMM", {{{0.29163, 0.40374, 0.33865}, {0.54604, 0.68503, 0.60769}, {0.07727, 0.04131, 0.05384}}}},
    {"Codestrange", {{{0.33703, 0.17689, 0.23201}, {0.415, 0.04439, 0.08019}, {0.4375, 0.01701, 0.03275}}}},
    {"Dictionary baseline",
     {{{0.33703, 0.17689, 0.23201}, {0.35034, 0.27166, 0.30602}, {0.4375, 0.01701, 0.03275}}}},
    {"JAD", {{{0.23441, 0.07143, 0.10949}, {0.31579, 0.2246, 0.2625}, {0.375, 0.00365, 0.00722}}}},
    {"Yunnan-Deep", {{{0.0, 0.0, 0.0}, {0.52036, 0.24599, 0.33406}, {0.0, 0.0, 0.0}}}},
    {"Yunnan-1", {{{0.0, 0.0, 0.0}, {0.27107, 0.12727, 0.17322}, {0.0, 0.0, 0.0}}}},
});

/// Score::gold_hash of the official corpus, by scenario.
inline constexpr std::array<std::string_view, 3> official_testing_hashes = {
    "ba0956e9f3f4998ce6a79cfe8f06cb94501963377eccf711e99edc8823ab107a",
    "f623a31c9114e1977d0d4178c5a49c06132fc95459a96c73641121cdf21583bc",
    "0c022b53a9cc7f6ee2091057ed11c17e7949c97a42d8b43c702fa5ef6921707a"};
inline constexpr std::array<std::string_view, 3> official_develop_hashes = {
    "d4c77e5a1056b5d3ac80221410cf647dc593545be5b76d7178d3e371437cb5e4",
    "1eed918e67ddf4bb10718fb647aebdb999918244f956246fe312c7aa718e1418",
    "d4c77e5a1056b5d3ac80221410cf647dc593545be5b76d7178d3e371437cb5e4"};

/// `metric` is one of the challenge's.
inline bool is_official_gold(std::string_view split, const Metric& metric, std::string_view hash) {
  return (split == "testing" ? official_testing_hashes : official_develop_hashes).at(metric.scenario - 1) ==
         hash;
}

}  // namespace kdlab
