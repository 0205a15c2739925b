#pragma once

// What `score --predicted` and `evaluate` print.

#include <algorithm>
#include <format>
#include <iostream>

#include "metrics/score.h"

namespace kdlab {

/// As JSON, every metric under its name. As text, a line for each standard one.
inline void print_scores(const std::vector<Predictions>& answers, bool as_json) {
  std::vector<Score> scores;
  Labels unseen = answers.front().set.symmetric;
  for (const Predictions& answer : answers) {
    for (CountedScore& counted : score_predictions(answer)) {
      for (const CountRow& row : counted.rows) unseen.erase(row.label);
      scores.push_back(std::move(counted.score));
    }
  }
  for (const std::string& label : unseen)
    std::cerr << std::format("No relation has the symmetric label {}\n", excerpt(label));
  std::ranges::sort(scores, {}, [](const Score& s) {
    return std::pair(s.metric->protocol != Protocol::standard, s.metric);
  });
  if (as_json) {
    for (const Score& score : scores)
      std::cout << (&score == scores.data() ? '{' : ',') << json_member(score);
    std::cout << "}\n";
    return;
  }
  std::cout << std::format("{:26}{:>10}{:>8}{:>8}{:>10}{:>9}{:>11}\n", "", "Precision", "Recall", "F1",
                           "Macro F1", "Gold", "Predicted");
  for (const Score& score : scores) {
    if (score.metric->protocol != Protocol::standard) continue;
    const Tally tally = score.counts.tally();
    std::cout << std::format("{:26}{:10.3f}{:8.3f}{:8.3f}{:10.3f}{:9.0f}{:11.0f}\n", score.metric->title,
                             tally.precision(), tally.recall(), tally.f1(), score.macro_f1, tally.gold,
                             tally.predicted);
  }
}

}  // namespace kdlab
