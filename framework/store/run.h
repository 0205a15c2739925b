#pragma once

// A run as the database knows it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/challenge.h"

namespace kdlab {

enum class Status { running, finished, interrupted, failed, diverged, pruned };

const char* status_name(Status status);
/// Throws InputError on any other name.
Status status_named(std::string_view name);

/// One scenario's totals.
struct Score {
  std::string split;  // "develop" or "testing"
  int scenario = 1;
  std::string
      gold_hash;  // hash_sentences() of the scored gold sentences: equal hashes make scores comparable
  Counts counts;
};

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
  std::vector<Score> scores;  // by split, then scenario; empty until it has finished once

  /// Null if it has no such score.
  const Score* score(std::string_view split, int scenario) const;
};

/// The scored sentences of one scenario, those that the challenge skips left out.
struct ScoredSentences {
  Sentences gold;
  Sentences predicted;  // one per gold sentence
};

}  // namespace kdlab
