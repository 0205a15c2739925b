#pragma once

#include <list>
#include <map>

#include "framework/store/run_folder.h"
#include "framework/sweep/sweep_config.h"
#include "framework/sweep/trial.h"

namespace kdlab {

/// What a sweep is called and what its trials ask of their workers.
class SweepPlan {
 public:
  /// Downloads every corpus and encoder that the sweep names. Throws InputError if it cannot be carried out,
  /// or if its trials would be scored on different develop sets.
  explicit SweepPlan(SweepConfig config);

  const SweepConfig& config() const { return config_; }
  const Metric& objective() const { return *objective_; }
  /// The experiment's name and a hash of all that decides the trials. The budgets are left out, so that
  /// raising them carries a sweep on.
  const std::string& id() const { return id_; }

  /// The experiment with these values. Throws InputError if they do not go together.
  Config config_with(const Values& values) const;
  /// One request for each seed. Throws likewise.
  std::vector<RunRequest> requests(int trial, const Values& values);
  /// Writes best.toml in the sweep's folder, a config that stands alone and runs this trial with all its
  /// seeds.
  std::filesystem::path write_winner(const std::filesystem::path& results, const Trial& trial) const;

 private:
  const Corpus& corpus(const DataConfig& data);
  RunInputs inputs(const Config& config);
  /// The hash of the develop set on which the objective would be measured.
  std::string develop_hash(const Config& config);
  void require_same_develop(const Config& config, const std::string& cause);

  SweepConfig config_;
  std::string id_;
  const Metric* objective_ = nullptr;
  std::string develop_hash_;
  std::list<std::pair<DataConfig, Corpus>> corpora_;
  std::map<std::pair<std::string, std::string>, std::string> encoder_commits_;  // by model and revision
};

}  // namespace kdlab
