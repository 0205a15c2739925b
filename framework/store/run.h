#pragma once

// A run as the database knows it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/score.h"

namespace kdlab {

enum class Status { running, finished, interrupted, failed, diverged, pruned };

const char* status_name(Status status);
/// Throws InputError on any other name.
Status status_named(std::string_view name);

struct Run {
  std::string id;  // also its folder's name
  std::string name;
  std::string group;  // shared by the runs that differ only by seed
  std::int64_t seed = 0;
  std::string sweep;  // empty unless it is a trial
  std::optional<int> trial;
  Status status = Status::running;
  std::string message;  // why it did not finish
  std::string created;  // UTC, as "2027-01-02 16:04:17"
  double seconds = 0;   // its cost, summed over resumptions and reused labellers
  std::string corpus;   // as its config names it
  std::string data_hash;
  std::string encoder_commit;
  std::string version;  // of kdlab
  std::string machine;
  std::string device;
  std::string precision;
  int threads = 0;
  bool official_layout = false;     // of its corpus; known once it has scores
  bool trained_on_develop = false;  // so that its develop scores say nothing
  int shared_sentences = 0;         // of testing, which are also in training or develop
  std::vector<Score> scores;        // by split, then metric; empty until it has finished once

  /// Null if it has no such score.
  const Score* score(std::string_view split, const Metric& metric) const;
  /// Whether tables, rankings and comparisons take this score of its.
  bool is_held_out(const Score& score) const { return !trained_on_develop || score.split != "develop"; }
};

}  // namespace kdlab
