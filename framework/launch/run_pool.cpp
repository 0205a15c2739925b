#include "framework/launch/run_pool.h"

#include <utility>

namespace kdlab {

std::string RunPool::add(const RunRequest& request) {
  std::string id = run_folder(database_.results(), request).filename();
  open_[id] = {request};
  unstarted_.push_back(id);
  return id;
}

void RunPool::abandon(const std::string& id, const std::string& reason) {
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  found->second.abandoned = reason;
  if (found->second.started) launcher_.stop(run_folder(database_.results(), id));
}

std::vector<Run> RunPool::poll() {
  std::vector<Run> ended;
  std::erase_if(unstarted_, [&](const std::string& id) {
    const std::optional<Run> run = prepare(id, open_.at(id));
    if (run) ended.push_back(*run);
    return run.has_value();
  });
  if (ended.empty()) {
    std::vector<std::filesystem::path> folders;
    std::erase_if(unstarted_, [&](const std::string& id) {
      Open& open = open_.at(id);
      open.started = open.claim != nullptr;
      if (open.started) folders.push_back(run_folder(database_.results(), id));
      return open.started;
    });
    if (!folders.empty()) launcher_.start(folders);
    for (const WorkerOutcome& outcome : launcher_.poll()) ended.push_back(record(outcome));
  }
  for (const Run& run : ended) open_.erase(run.id);
  return ended;
}

std::optional<Run> RunPool::prepare(const std::string& id, Open& open) {
  const std::filesystem::path folder = run_folder(database_.results(), id);
  const bool abandoned = !open.abandoned.empty();
  if (abandoned && !exists(folder)) return Run{.id = id, .status = Status::pruned, .message = open.abandoned};
  const auto tell = [&](Finding finding) {
    if (observer_) observer_(id, open.request, finding);
  };
  if (!open.claim) {
    struct Busy {};
    try {
      open.claim = std::make_unique<Claim>(folder, [] { throw Busy(); });
    } catch (const Busy&) {
      if (!std::exchange(open.found_busy, true)) tell(Finding::busy);
      if (launcher_.interrupted()) return Run{.id = id, .status = Status::interrupted};
      return std::nullopt;
    }
    if (!abandoned) {
      const bool needed = prepare_run(folder, open.request);
      tell(needed ? Finding::needs_worker : Finding::finished_before);
      if (!needed) return database_.record(folder, Status::failed);
      database_.record(folder, Status::running);
    }
  }
  if (abandoned) return database_.record(folder, Status::pruned, open.abandoned);
  return std::nullopt;
}

Run RunPool::record(const WorkerOutcome& outcome) {
  const std::string& abandoned = open_.at(outcome.folder.filename()).abandoned;
  if (!abandoned.empty()) return database_.record(outcome.folder, Status::pruned, abandoned);
  if (outcome.ending == Ending::interrupted) {
    Run run = database_.record(outcome.folder, Status::interrupted);
    if (run.status == Status::running) run.status = Status::interrupted;  // a claimed run reads as running
    return run;
  }
  if (outcome.ending == Ending::refused) refusal_ = outcome.message;
  return database_.record(outcome.folder, Status::failed,
                          outcome.message.empty() ? "the worker left no result" : outcome.message);
}

}  // namespace kdlab
