#include <algorithm>
#include <format>

#include "framework/store/answer_rows.h"
#include "framework/store/database.h"
#include "framework/store/predictions_file.h"
#include "framework/store/run_folder.h"

namespace kdlab {
namespace {

/// All of a run's folder, read before the transaction so that it stays short.
struct FolderContents {
  std::string id;
  std::string group;
  RunRequest request;
  RunInfo info;
  std::vector<LabellerRecord> labellers;
  double seconds = 0;
  std::vector<Predictions> answers;
};

void store_run(SQLite::Database& sql, const FolderContents& run, Status status, const std::string& message) {
  const RunRequest& request = run.request;
  // Deleting the row takes the run's other rows with it. The new one keeps its position and date.
  auto old = statement(sql, "DELETE FROM runs WHERE id = ? RETURNING rowid, created", run.id);
  auto insert = statement(
      sql,
      "INSERT INTO runs (id, name, group_id, seed, sweep, trial, status, message, seconds, corpus, "
      "data_hash, encoder_commit, version, machine, device, precision, threads, official_layout, "
      "trained_on_develop, shared_sentences, rowid, created) "
      "VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, -1), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      ":rowid, ifnull(:created, CURRENT_TIMESTAMP))",
      run.id, request.config.name, run.group, request.config.seed, request.sweep, request.trial.value_or(-1),
      status_name(status), message, run.seconds, request.config.data.corpus, request.inputs.data_hash,
      request.inputs.encoder_commit, run.info.version, run.info.machine, run.info.device, run.info.precision,
      run.info.threads, !run.answers.empty() && run.answers.front().set.official_layout,
      request.config.train_on_develop, run.info.shared_sentences);
  while (old.executeStep()) {
    insert.bind(":rowid", old.getColumn(0).getInt64());
    insert.bind(":created", old.getColumn(1).getString());
  }
  insert.exec();
}

void store_config(SQLite::Database& sql, const std::string& run, const Config& config) {
  statement(sql, "INSERT INTO configs VALUES (?, ?)", run, to_toml(config)).exec();
  auto insert = statement(sql, "INSERT INTO settings VALUES (?, ?, ?)");
  for (const Setting& setting : settings_of(config)) execute(insert, run, setting.key, setting.value);
}

void store_labeller(SQLite::Database& sql, const std::string& run, const LabellerRecord& r) {
  statement(sql, "INSERT INTO labellers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run, r.task, r.id, r.labeller,
            r.steps, r.chosen_step, r.seconds, r.left_out, r.finished, r.diverged)
      .exec();
  auto insert = statement(sql, "INSERT OR REPLACE INTO curves VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const CurvePoint& p : r.curve)
    execute(insert, run, r.task, p.step, p.loss, p.precision, p.recall, p.f1);
}

}  // namespace

Run Database::record(const std::filesystem::path& run_folder, Status otherwise, const std::string& message) {
  FolderContents contents{.id = run_folder.filename(),
                          .group = read_run_group(run_folder),
                          .request = read_run_request(run_folder),
                          .info = read_run_info(run_folder).value_or(RunInfo{}),
                          .labellers = read_run_labellers(run_folder),
                          .seconds = read_run_seconds(run_folder)};
  Status status = otherwise;
  std::string reason = message;
  const auto diverged = std::ranges::find(contents.labellers, true, &LabellerRecord::diverged);
  const std::vector<Run> known = find(contents.id);
  if (contents.info.finished) {
    // Every attempt adds to the seconds, so equal seconds mean the same result.
    if (!known.empty() && known[0].status == Status::finished && known[0].seconds == contents.seconds &&
        known[0].corpus == contents.request.config.data.corpus)
      return known[0];
    status = Status::finished;
    reason.clear();
  } else if (diverged != contents.labellers.end() && otherwise != Status::running) {
    status = Status::diverged;
    reason = std::format("training of the {} diverged; try a lower {}.learning_rate", diverged->task,
                         diverged->task);
  }
  // Until a further pass or a fresh one is whole, the scores of the finished one stand.
  if (contents.info.finished || !read_scored_labellers(run_folder).empty())
    contents.answers = read_predictions(run_folder);
  std::vector<CountedScore> scores;
  for (const Predictions& answer : contents.answers)
    std::ranges::move(score_predictions(answer), std::back_inserter(scores));
  try {
    SQLite::Transaction transaction(*sql_, SQLite::TransactionBehavior::IMMEDIATE);
    store_run(*sql_, contents, status, reason);
    store_config(*sql_, contents.id, contents.request.config);
    for (const LabellerRecord& labeller : contents.labellers) store_labeller(*sql_, contents.id, labeller);
    for (const Predictions& answer : contents.answers) insert_predictions(*sql_, contents.id, answer);
    insert_scores(*sql_, contents.id, scores);
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    throw std::runtime_error(
        std::format("cannot record run {} in {}: {}", contents.id, sql_->getFilename(), error.what()));
  }
  return run(contents.id);
}

void Database::forget(const std::vector<std::string>& runs) {
  SQLite::Transaction transaction(*sql_, SQLite::TransactionBehavior::IMMEDIATE);
  auto remove = statement(*sql_, "DELETE FROM runs WHERE id = ?");
  for (const std::string& run : runs) execute(remove, run);
  sql_->exec("DELETE FROM gold WHERE gold_hash NOT IN (SELECT gold_hash FROM answers)");
  transaction.commit();
}

}  // namespace kdlab
