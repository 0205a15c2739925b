#pragma once

// What reports are about: our runs and other systems' outputs, in one shape.

#include <functional>
#include <map>

#include "framework/store/database.h"
#include "metrics/bootstrap.h"

namespace kdlab {

/// One run's score by one metric. What is costly to read is left until it is asked for.
struct Answer {
  std::string run;  // its id, or a submitted run's folder name
  Score score;
  std::function<CountRows()> counts;
  std::function<Predictions()> predictions;
};

/// One split's answers: by metric, then by seed.
using Answers = std::map<const Metric*, std::vector<Answer>>;

/// The seeds of one experiment, or one submitted run.
struct System {
  std::string name;
  std::vector<Run> runs;                  // by seed, finished or not; none for a submission
  std::map<std::string, Answers> splits;  // without develop if it was trained on
  bool official_layout = false;           // of the corpus that it was scored on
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

/// Adds the scores of predictions that are not in the database. `run` names them.
void add_answers(System& system, const std::string& run, Predictions predictions);

/// Says whose develop scores are left out because they were trained on develop; empty if nobody's are.
std::string trained_on_develop_note(const std::vector<System>& systems);

/// `units` are the resampling_units() of their gold.
SeedTallies tallies_of(const std::vector<Answer>& seeds, const std::vector<int>& units);

/// Such as "250 documents": what is resampled in this gold.
std::string units_name(const Documents& gold);

}  // namespace kdlab
