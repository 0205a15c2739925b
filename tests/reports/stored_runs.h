#pragma once

// Results folders made without training: the "predictions" are the gold with seeded mistakes.

#include <nlohmann/json_fwd.hpp>

#include "framework/store/run_folder.h"
#include "tests/support/support.h"

namespace kdlab::test {

/// Text that means something to each of the formats.
inline const std::string awkward_name =
    R"(=1+1,"</script><!--<img src=x> a_b|*c* 5% $x^2$ \end{table} [y] ł中😀)";

struct MadeRun {
  std::string name;
  int seed = 1;
  double mistakes = 0.3;  // the chance of each kind, per annotation
  std::vector<std::string> settings;
  std::string sweep;
  std::optional<int> trial;
  bool finished = true;
};

Documents with_mistakes(Documents sentences, double chance, int seed);

const Corpus& sample_corpus();

class StoredRuns {
 public:
  /// Returns the run's id.
  std::string add(const MadeRun& run, const Corpus& corpus = sample_corpus());
  /// Runs kdlab on these results.
  CommandOutput kdlab(std::vector<std::string> arguments) const;
  /// The same for a command that must succeed.
  std::string out(const std::vector<std::string>& arguments) const;
  nlohmann::json json(std::vector<std::string> arguments) const;

  TempDir folder;
};

/// Skips the test if the program is not on the PATH.
void need_program(const std::string& name);

}  // namespace kdlab::test
