#include "framework/store/housekeeping.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <set>
#include <span>

#include "datasets/io/input_error.h"
#include "framework/store/json_file.h"
#include "framework/store/run_folder.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

using Ids = std::set<std::string>;

/// Each claim takes a thread and an open file.
constexpr size_t claims_at_once = 200;

constexpr std::string_view trash_extension = ".trash";

std::vector<std::string> folders_in(const fs::path& folder, bool trash = false) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (entry.is_directory() && entry.path().native().ends_with(trash_extension) == trash)
      names.push_back(entry.path().filename());
  }
  return names;
}

std::uintmax_t bytes_in(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  return bytes;
}

/// Adds a claim to `held`, unless it would have to wait.
bool claim_if_free(std::list<Claim>& held, const fs::path& folder) {
  struct Busy : std::exception {};
  try {
    held.emplace_back(folder, [] { throw Busy(); });
    return true;
  } catch (const Busy&) {
    return false;
  }
}

/// A claimed folder goes in one step, so that whoever waits for it never sees a part of it.
/// It stays beside the others, since a full disk may have no room for a new folder.
void mark_as_trash(const fs::path& folder) {
  const fs::path trash = fs::path(folder) += trash_extension;
  fs::remove_all(trash);
  fs::rename(folder, trash);
}

void empty_trash(const fs::path& results) {
  for (const char* kind : {"runs", "labellers"}) {
    for (const std::string& name : folders_in(results / kind, true)) fs::remove_all(results / kind / name);
  }
}

Ids labellers_of(const fs::path& results, const std::string& run) {
  Ids ids;
  try {
    const fs::path folder = run_folder(results, run);
    const RunInfo info = read_run_info(folder).value_or(RunInfo{});
    for (const auto& list : {info.labellers, info.first_stages, read_scored_labellers(folder)})
      ids.insert(list.begin(), list.end());
  } catch (const DamagedFile&) {
    for (const LabellerRecord& labeller : Database(results).labellers(run)) ids.insert(labeller.id);
  }
  return ids;
}

Ids labellers_in_use(const fs::path& results, const Ids& given_up) {
  Ids used;
  for (const std::string& id : folders_in(results / "runs")) {
    if (!given_up.contains(id) || is_running(run_folder(results, id))) used.merge(labellers_of(results, id));
  }
  return used;
}

Freed remove_labellers(const fs::path& results, std::vector<std::string> ids, const Ids& given_up,
                       bool dry_run) {
  Ids used = labellers_in_use(results, given_up);
  std::erase_if(ids, [&](auto& id) { return used.contains(id) || !exists(labeller_folder(results, id)); });
  Freed freed;
  for (size_t first = 0; first < ids.size(); first += claims_at_once) {
    std::list<Claim> held;
    std::vector<fs::path> folders;
    for (const std::string& id :
         std::span(ids).subspan(first, std::min(claims_at_once, ids.size() - first))) {
      const fs::path folder = labeller_folder(results, id);
      if (dry_run ? !is_claimed(folder) : claim_if_free(held, folder)) folders.push_back(folder);
    }
    // A worker names its labellers before it claims them, so looking again now misses none that has just
    // started.
    used = labellers_in_use(results, given_up);
    for (const fs::path& folder : folders) {
      if (used.contains(folder.filename())) continue;
      freed.labellers += 1;
      freed.bytes += bytes_in(folder);
      if (!dry_run) mark_as_trash(folder);
    }
  }
  if (!dry_run) empty_trash(results);
  return freed;
}

bool is_open(Status status) { return status == Status::running || status == Status::interrupted; }

/// `recorded` is empty for a folder that the database does not know.
bool has_news(const fs::path& folder, std::optional<Status> recorded) {
  if (is_claimed(folder) || !exists(folder / "request.json")) return false;
  if (!recorded || read_run_info(folder).value_or(RunInfo{}).finished) return true;
  return recorded == Status::running && !is_running(folder);
}

}  // namespace

std::vector<std::string> record_late_results(const fs::path& results) {
  std::vector<std::string> problems;
  if (access(results.c_str(), W_OK) != 0) return problems;
  const auto statuses = Database(results).recorded_statuses();
  std::optional<Database> database;
  for (const std::string& id : folders_in(results / "runs")) {
    const auto found = statuses.find(id);
    const auto recorded = found == statuses.end() ? std::nullopt : std::optional(found->second);
    if (recorded && !is_open(*recorded)) continue;
    try {
      const fs::path folder = run_folder(results, id);
      std::list<Claim> held;
      if (!has_news(folder, recorded) || !claim_if_free(held, folder)) continue;
      if (!database) database.emplace(results, Database::Access::write);
      const std::vector<Run> meanwhile = database->find(id);
      if (meanwhile.empty() || is_open(meanwhile[0].status)) database->record(folder, Status::interrupted);
    } catch (const std::runtime_error& error) {
      problems.emplace_back(error.what());
    }
  }
  return problems;
}

Freed delete_runs(Database& database, const std::vector<Run>& runs) {
  const fs::path& results = database.results();
  const auto refuse = [](const Run& run) {
    throw InputError("run " + run.id + " is running; stop it first");
  };
  for (const Run& run : runs) {
    if (is_running(run_folder(results, run.id))) refuse(run);
  }
  Ids labellers;
  std::vector<std::string> ids;
  std::uintmax_t bytes = 0;
  for (const Run& run : runs) {
    for (const LabellerRecord& labeller : database.labellers(run.id)) labellers.insert(labeller.id);
    labellers.merge(labellers_of(results, run.id));
    const fs::path folder = run_folder(results, run.id);
    const Claim claim(folder, [&] { refuse(run); });
    bytes += bytes_in(folder);
    mark_as_trash(folder);
    ids.push_back(run.id);
  }
  Freed freed = remove_labellers(results, {labellers.begin(), labellers.end()}, {}, false);
  freed.bytes += bytes;
  database.forget(ids);  // last, since its journal needs room on the disk
  return freed;
}

Freed prune_runs(const fs::path& results, const std::vector<Run>& runs, bool dry_run) {
  Ids given_up;
  for (const Run& run : runs) given_up.insert(run.id);
  return remove_labellers(results, folders_in(results / "labellers"), given_up, dry_run);
}

}  // namespace kdlab
