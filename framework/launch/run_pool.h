#pragma once

#include <map>

#include "framework/launch/launcher.h"
#include "framework/store/claim.h"
#include "framework/store/database.h"
#include "framework/store/run_folder.h"

namespace kdlab {

/// Takes runs from request to record, for `kdlab run` and `kdlab sweep` alike. It never blocks on one that
/// another kdlab is running, but tries again.
class RunPool {
 public:
  /// What the pool finds when it comes to a run.
  enum class Finding { needs_worker, finished_before, busy };
  using Observer = std::function<void(const std::string& id, const RunRequest& request, Finding finding)>;

  RunPool(Database& database, Launcher& launcher, Observer observer = {})
      : database_(database), launcher_(launcher), observer_(std::move(observer)) {}

  /// Returns the run's id.
  std::string add(const RunRequest& request);
  /// Ends a run early, if it has not ended, and records it as pruned for this reason.
  void abandon(const std::string& id, const std::string& reason);
  /// The runs that have not ended.
  int size() const { return open_.size(); }

  /// Returns those added runs that need no worker. If there are none, it starts the workers of the others,
  /// waits a moment, and returns the runs that have ended.
  std::vector<Run> poll();

  /// Why a worker has refused its input, if one has.
  const std::optional<std::string>& refusal() const { return refusal_; }

 private:
  struct Open {
    RunRequest request;
    std::string abandoned;
    std::unique_ptr<Claim> claim;
    bool found_busy = false;
    bool started = false;
  };

  /// Returns the run if it needs no worker.
  std::optional<Run> prepare(const std::string& id, Open& open);
  Run record(const WorkerOutcome& outcome);

  Database& database_;
  Launcher& launcher_;
  Observer observer_;
  std::optional<std::string> refusal_;
  std::map<std::string, Open> open_;
  std::vector<std::string> unstarted_;  // in the order of add()
};

}  // namespace kdlab
