#include <cmath>
#include <format>

#include "datasets/io/input_error.h"
#include "framework/store/database.h"
#include "framework/store/run_folder.h"
#include "framework/store/scenario_file.h"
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
          .threads = row.integer()};
}

/// The runs that meet an SQL condition on the values, or all if it is empty.
template <class... Values>
std::vector<Run> select_runs(SQLite::Database& sql, const std::filesystem::path& results,
                             const std::string& condition, const Values&... values) {
  std::vector<Run> runs;
  std::unordered_map<std::string, size_t> places;
  const bool all = condition.empty();
  SQLite::Transaction snapshot(sql);
  auto query = statement(sql, "SELECT * FROM runs" + (all ? "" : " WHERE " + condition) + " ORDER BY rowid",
                         values...);
  while (query.executeStep()) {
    runs.push_back(run_in(Row(query)));
    places.emplace(runs.back().id, runs.size() - 1);
  }
  const std::string of_them = all ? "" : " WHERE run IN (SELECT id FROM runs WHERE " + condition + ")";
  auto totals =
      statement(sql, "SELECT * FROM totals" + of_them + " ORDER BY run, split, scenario", values...);
  for (auto place = places.end(); totals.executeStep();) {
    Row row(totals);
    const std::string id = row.text();
    if (place == places.end() || place->first != id) place = places.find(id);
    if (place == places.end()) continue;  // its run was deleted with plain SQL
    runs[place->second].scores.push_back({row.text(), row.integer(), row.text(), row.counts()});
  }
  snapshot.commit();
  for (Run& run : runs) {
    if (run.status != Status::running && run.status != Status::interrupted) continue;
    run.status = is_running(run_folder(results, run.id)) ? Status::running : Status::interrupted;
  }
  return runs;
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

std::unordered_map<std::string, std::string> Database::values_of(const std::string& key) const {
  std::unordered_map<std::string, std::string> values;
  auto query =
      statement(*sql_, "SELECT run, value FROM runs CROSS JOIN settings ON run = id AND key = ?", key);
  while (query.executeStep()) values.emplace(query.getColumn(0).getString(), query.getColumn(1).getString());
  return values;
}

std::vector<Setting> Database::settings(const std::string& run) const {
  std::vector<Setting> settings;
  auto query = statement(*sql_, "SELECT key, value FROM settings WHERE run = ? ORDER BY key", run);
  while (query.executeStep()) {
    Row row(query);
    settings.push_back({row.text(), row.text()});
  }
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

ScenarioScore Database::counts(const std::string& run, const std::string& split, int scenario) const {
  ScenarioScore score;
  auto query = statement(*sql_,
                         "SELECT sentence, task = 'relations', label, correct, incorrect, partial, spurious, "
                         "missing, exact FROM counts WHERE run = ? AND split = ? AND scenario = ? "
                         "ORDER BY sentence, task, label",
                         run, split, scenario);
  while (query.executeStep()) {
    Row row(query);
    score.rows.push_back({row.integer(), row.integer() != 0, row.text(), row.counts()});
    (score.rows.back().relation ? score.relations : score.entities) += score.rows.back().counts;
  }
  return score;
}

ScoredSentences Database::sentences(const std::string& run, const std::string& split, int scenario) const {
  ScoredSentences scored;
  auto hash = statement(*sql_, "SELECT gold_hash FROM totals WHERE run = ? AND split = ? AND scenario = ?",
                        run, split, scenario);
  if (!hash.executeStep()) return scored;
  // While `hash` stands on its row, the other two queries see the same state of the database.
  scored.gold = gold(Row(hash).text());
  auto query = statement(*sql_,
                         "SELECT json FROM predictions WHERE run = ? AND split = ? AND scenario = ? "
                         "ORDER BY sentence",
                         run, split, scenario);
  while (query.executeStep()) {
    const Sentence& gold = scored.gold.at(scored.predicted.size());
    Sentence& predicted = scored.predicted.emplace_back(stored_sentence(Row(query).text()));
    predicted.text = gold.text;
    predicted.source = gold.source;
    predicted.language = gold.language;
  }
  return scored;
}

Sentences Database::gold(const std::string& hash) const {
  Sentences sentences;
  auto query = statement(*sql_, "SELECT json FROM gold WHERE gold_hash = ? ORDER BY sentence", hash);
  while (query.executeStep()) sentences.push_back(stored_sentence(Row(query).text()));
  return sentences;
}

}  // namespace kdlab
