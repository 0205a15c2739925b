#pragma once

// <results>/results.sqlite. Its schema is in schema.h and docs/database.md. Workers never open it.

#include <filesystem>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "framework/config/experiment.h"
#include "framework/store/labeller_folder.h"
#include "framework/store/run.h"

namespace SQLite {
class Database;
}

namespace kdlab {

/// One connection, for one thread. Each call is one short transaction, and waits for other processes' own.
class Database {
 public:
  enum class Access { read, write };

  /// Writing creates the folder and the schema. Reading changes nothing but to migrate an older
  /// database, and a missing one reads as empty. Throws InputError on a file that is no kdlab database or is
  /// from a newer kdlab, leaving it untouched.
  explicit Database(std::filesystem::path results, Access access = Access::read);
  ~Database();

  const std::filesystem::path& results() const { return results_; }

  /// Every run, oldest first. A run that nobody is running any more is `interrupted`.
  std::vector<Run> runs() const;
  /// The runs with this id, else this name, else of this sweep, else of this group; oldest first.
  std::vector<Run> named(const std::string& reference) const;
  /// Those, else the run whose id starts so. Empty if there is none. Throws InputError if several ids do.
  std::vector<Run> find(const std::string& reference) const;
  /// The one run that find() gives. Throws InputError if there is none or there are several, listing them.
  Run run(const std::string& reference) const;

  /// Every run's status as last recorded, by id.
  std::unordered_map<std::string, Status> recorded_statuses() const;

  /// The ids of the runs whose labellers have all been trained, and are still there.
  std::unordered_set<std::string> runs_with_models() const;

  /// Every run's value for a key of its config, by id.
  std::unordered_map<std::string, std::string> values_of(const std::string& key) const;

  // The rest take a run's whole id.

  /// Its resolved config, key by key, in the order of the keys' names. A key that is newer than the
  /// run has its default.
  std::vector<Setting> settings(const std::string& run) const;
  /// The same as a TOML file.
  std::string config_text(const std::string& run) const;
  /// Its labellers in the order in which they are applied, with their curves.
  std::vector<LabellerRecord> labellers(const std::string& run) const;
  CountRows counts(const std::string& run, const std::string& split, const Metric& metric) const;
  /// Without documents if it has no such answer.
  Predictions predictions(const std::string& run, const std::string& split, Task task) const;

  /// Stores all that is in a run's folder, replacing what was known of the run, and returns it.
  /// The status is `finished` if the folder holds a whole result, `diverged` if one of its labellers did,
  /// and `otherwise`, with the message, if neither. Record `running`, under the folder's claim, before the
  /// worker starts.
  Run record(const std::filesystem::path& run_folder, Status otherwise, const std::string& message = "");
  /// Forgets runs, and the gold sentences that no other run uses. Removes no file.
  void forget(const std::vector<std::string>& runs);

 private:
  std::filesystem::path results_;
  std::unique_ptr<SQLite::Database> sql_;
};

}  // namespace kdlab
