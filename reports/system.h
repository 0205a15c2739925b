#pragma once

// What reports are about: our runs and other teams' submissions, in one shape.

#include <functional>
#include <map>

#include "framework/store/database.h"
#include "metrics/bootstrap.h"

namespace kdlab {

/// One run's answer to one scenario. What is costly to read is left until it is asked for.
struct Answer {
  std::string run;  // its id, or a submitted run's folder name
  Score score;
  std::function<std::vector<LabelCounts>()> counts;
  std::function<ScoredSentences()> sentences;
};

/// One split's answers: by scenario, then by seed.
using Answers = std::map<int, std::vector<Answer>>;

/// The seeds of one experiment, or one submitted run.
struct System {
  std::string name;
  std::vector<Run> runs;  // by seed, finished or not; none for a submission
  std::map<std::string, Answers> splits;
};

/// Groups runs by experiment, in order of first appearance, under names that tell them apart.
/// The database must outlive the result.
std::vector<System> systems_of(const Database& database, const std::vector<Run>& runs);

/// Whether runs that disagree on this config key are different experiments. Name, seed and threads do not
/// make them so.
bool tells_experiments_apart(std::string_view key);

/// By config key, each run's value, for those such keys on which the runs disagree.
std::map<std::string, std::vector<std::string>> differing_settings(const Database& database,
                                                                   const std::vector<std::string>& run_ids);

Tally tally_of(const Counts& counts);

/// `sentences` is how many the scenario scores.
SeedTallies tallies_of(const std::vector<Answer>& seeds, std::size_t sentences);

}  // namespace kdlab
