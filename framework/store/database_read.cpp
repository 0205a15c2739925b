#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "datasets/io/input_error.h"
#include "framework/store/answer_rows.h"
#include "framework/store/database.h"
#include "framework/store/run_folder.h"
#include "framework/store/statement.h"

namespace kdlab {
namespace {

/// Hands out the columns of a statement's current row from left to right.
class Row {
 public:
  explicit Row(SQLite::Statement& query) : query_(query) {}
  SQLite::Column next() { return query_.getColumn(column_++); }
  std::string text() { return next().getString(); }
  int integer() { return next().getInt(); }
  double real() {
    const SQLite::Column column = next();
    return column.isNull() ? std::nan("") : column.getDouble();
  }
  Counts counts() { return {integer(), integer(), integer(), integer(), integer(), integer()}; }

 private:
  SQLite::Statement& query_;
  int column_ = 0;
};

Run run_in(Row row) {
  const auto optional = [](const SQLite::Column& column) {
    return column.isNull() ? std::nullopt : std::optional(column.getInt());
  };
  return {.id = row.text(),
          .name = row.text(),
          .group = row.text(),
          .seed = row.next().getInt64(),
          .sweep = row.text(),
          .trial = optional(row.next()),
          .status = status_named(row.text()),
          .message = row.text(),
          .created = row.text(),
          .seconds = row.real(),
          .corpus = row.text(),
          .data_hash = row.text(),
          .encoder_commit = row.text(),
          .version = row.text(),
          .machine = row.text(),
          .device = row.text(),
          .precision = row.text(),
          .threads = row.integer(),
          .official_layout = row.integer() != 0,
          .trained_on_develop = row.integer() != 0,
          .shared_sentences = row.integer()};
}

/// The runs that meet an SQL condition on the values, or all if it is empty.
template <class... Values>
std::vector<Run> select_runs(SQLite::Database& sql, const std::filesystem::path& results,
                             const std::string& condition, const Values&... values) {
  std::vector<Run> runs;
  std::unordered_map<std::string, size_t> positions;
  const bool all = condition.empty();
  SQLite::Transaction snapshot(sql);
  auto query = statement(sql, "SELECT * FROM runs" + (all ? "" : " WHERE " + condition) + " ORDER BY rowid",
                         values...);
  while (query.executeStep()) {
    runs.push_back(run_in(Row(query)));
    positions.emplace(runs.back().id, runs.size() - 1);
  }
  const std::string of_them = all ? "" : " WHERE run IN (SELECT id FROM runs WHERE " + condition + ")";
  auto totals = statement(sql, "SELECT * FROM metric_totals" + of_them + " ORDER BY run", values...);
  for (auto position = positions.end(); totals.executeStep();) {
    Row row(totals);
    const std::string id = row.text();
    if (position == positions.end() || position->first != id) position = positions.find(id);
    if (position == positions.end()) continue;  // its run was deleted with plain SQL
    Score score{row.text(), find_metric(row.text()), row.text(), row.counts(), row.real()};
    score.counts.mislabelled = score.counts.incorrect;
    if (score.metric != nullptr) runs[position->second].scores.push_back(std::move(score));
  }
  snapshot.commit();
  for (Run& run : runs) {
    std::ranges::sort(run.scores, {}, [](const Score& score) { return std::tie(score.split, score.metric); });
    if (run.status != Status::running && run.status != Status::interrupted) continue;
    run.status = is_running(run_folder(results, run.id)) ? Status::running : Status::interrupted;
  }
  return runs;
}

/// What a run has of the keys that were added after it.
std::map<std::string, std::string> default_settings(bool is_joint) {
  const auto of = [](const Config& config) {
    std::map<std::string, std::string> values;
    for (const auto& [key, value] : settings_of(config)) values[key] = value;
    return values;
  };
  static const auto joint = of({.is_joint = true}), pipeline = of({});
  return is_joint ? joint : pipeline;
}

}  // namespace

std::vector<Run> Database::runs() const { return select_runs(*sql_, results_, ""); }

std::vector<Run> Database::named(const std::string& reference) const {
  for (const char* condition : {"id = ?1", "name = ?1", "sweep = ?1", "group_id = ?1"}) {
    if (auto runs = select_runs(*sql_, results_, condition, reference); !runs.empty()) return runs;
  }
  return {};
}

std::vector<Run> Database::find(const std::string& reference) const {
  if (reference.empty()) return {};
  if (auto runs = named(reference); !runs.empty()) return runs;
  auto runs = select_runs(*sql_, results_, "id > ?1 AND id < ?1 || 'z'", reference);
  if (runs.size() > 1)
    throw InputError(std::format("the ids of {} runs start with '{}'", runs.size(), reference));
  return runs;
}

Run Database::run(const std::string& reference) const {
  const std::vector<Run> runs = find(reference);
  if (runs.size() == 1) return runs.front();
  if (runs.empty()) {
    throw InputError(std::format("there is no run '{}' in {}; `kdlab runs list` shows them", reference,
                                 results_.string()));
  }
  constexpr size_t most_listed = 10;
  std::string message = std::format("'{}' names {} runs; give one's id. The latest:", reference, runs.size());
  for (const Run& run : std::span(runs).last(std::min(runs.size(), most_listed))) {
    message += std::format("\n  {}  seed {}  {}  {}", run.id, run.seed, run.created, status_name(run.status));
  }
  throw InputError(message);
}

std::unordered_map<std::string, Status> Database::recorded_statuses() const {
  std::unordered_map<std::string, Status> statuses;
  for (auto query = statement(*sql_, "SELECT id, status FROM runs"); query.executeStep();) {
    statuses.emplace(query.getColumn(0).getString(), status_named(query.getColumn(1).getText()));
  }
  return statuses;
}

std::unordered_set<std::string> Database::runs_with_models() const {
  std::unordered_set<std::string> present, runs, lacking;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(results_ / "labellers", none))
    present.insert(entry.path().filename());
  for (auto query = statement(*sql_, "SELECT run, id, finished FROM labellers"); query.executeStep();) {
    const bool whole = query.getColumn(2).getInt() != 0 && present.contains(query.getColumn(1).getString());
    (whole ? runs : lacking).insert(query.getColumn(0).getString());
  }
  std::erase_if(runs, [&](const std::string& run) { return lacking.contains(run); });
  return runs;
}

std::unordered_map<std::string, std::string> Database::values_of(const std::string& key) const {
  std::unordered_map<std::string, std::string> values;
  auto query = statement(*sql_,
                         "SELECT id, ifnull(value, iif(EXISTS (SELECT * FROM settings WHERE run = id AND "
                         "key = 'joint.window'), ?, ?)) FROM runs LEFT JOIN settings ON run = id AND key = ?",
                         default_settings(true)[key], default_settings(false)[key], key);
  while (query.executeStep()) values.emplace(query.getColumn(0).getString(), query.getColumn(1).getString());
  return values;
}

std::vector<Setting> Database::settings(const std::string& run) const {
  std::map<std::string, std::string> values;
  for (auto query = statement(*sql_, "SELECT key, value FROM settings WHERE run = ?", run);
       query.executeStep();)
    values[query.getColumn(0).getString()] = query.getColumn(1).getString();
  values.merge(default_settings(values.contains("joint.window")));
  std::vector<Setting> settings;
  settings.reserve(values.size());
  for (auto& [key, value] : values) settings.push_back({key, std::move(value)});
  return settings;
}

std::string Database::config_text(const std::string& run) const {
  auto query = statement(*sql_, "SELECT toml FROM configs WHERE run = ?", run);
  return query.executeStep() ? Row(query).text() : "";
}

std::vector<LabellerRecord> Database::labellers(const std::string& run) const {
  std::vector<LabellerRecord> records;
  auto query =
      statement(*sql_,
                "SELECT id, task, labeller, steps, chosen_step, seconds, left_out, finished, diverged "
                "FROM labellers WHERE run = ? ORDER BY task",
                run);
  while (query.executeStep()) {
    Row row(query);
    LabellerRecord record{.id = row.text(),
                          .task = row.text(),
                          .labeller = row.text(),
                          .steps = row.integer(),
                          .chosen_step = row.integer(),
                          .seconds = row.real(),
                          .left_out = row.integer(),
                          .finished = row.integer() != 0,
                          .diverged = row.integer() != 0};
    auto curve = statement(*sql_,
                           "SELECT step, loss, precision, recall, f1 FROM curves WHERE run = ? AND task = ? "
                           "ORDER BY step",
                           run, record.task);
    while (curve.executeStep()) {
      Row point(curve);
      record.curve.push_back({point.integer(), point.real(), point.real(), point.real(), point.real()});
    }
    records.push_back(std::move(record));
  }
  return records;
}

CountRows Database::counts(const std::string& run, const std::string& split, const Metric& metric) const {
  CountRows rows;
  auto query = statement(*sql_,
                         "SELECT sentence, task = 'relations', label, correct, incorrect, partial, spurious, "
                         "missing, exact, mislabelled FROM metric_counts "
                         "WHERE run = ? AND split = ? AND metric = ? ORDER BY sentence, task, label",
                         run, split, std::string(metric.name));
  while (query.executeStep()) {
    Row row(query);
    rows.push_back({row.integer(), row.integer() != 0, row.text(), row.counts()});
    rows.back().counts.mislabelled = row.integer();
  }
  return rows;
}

Predictions Database::predictions(const std::string& run, const std::string& split, Task task) const {
  return select_predictions(*sql_, run, split, task);
}

}  // namespace kdlab
