#include "framework/store/answer_rows.h"

#include <nlohmann/json.hpp>

#include "framework/store/predictions_file.h"
#include "framework/store/stored_sentences.h"

namespace kdlab {
namespace {

StoredSentences first_column(SQLite::Statement query) {
  StoredSentences rows;
  while (query.executeStep()) rows.push_back(query.getColumn(0).getString());
  return rows;
}

}  // namespace

void insert_predictions(SQLite::Database& sql, const std::string& run, const Predictions& predictions) {
  const EvaluationSet& set = predictions.set;
  const int task = static_cast<int>(set.task);
  const std::string hash = hash_documents(set.gold);
  statement(sql, "INSERT INTO answers VALUES (?, ?, ?, ?, ?)", run, set.split, task, hash,
            nlohmann::json(set.symmetric).dump())
      .exec();
  // Runs share equal gold. The latest says which documents its sentences belong to, unless it does not know.
  auto gold = statement(sql,
                        "INSERT INTO gold VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json "
                        "WHERE json != excluded.json AND excluded.json ->> 'document' != ''");
  for (int i = 0; const std::string& json : store_gold(set.gold)) execute(gold, hash, i++, json);
  auto predicted = statement(sql, "INSERT INTO predictions VALUES (?, ?, ?, ?, ?)");
  for (int i = 0; const std::string& json : store_predicted(predictions.predicted))
    execute(predicted, run, set.split, task, i++, json);
}

void insert_scores(SQLite::Database& sql, const std::string& run, const std::vector<CountedScore>& scores) {
  auto totals = statement(sql, "INSERT INTO metric_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  auto counts = statement(sql, "INSERT INTO metric_counts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [score, rows] : scores) {
    const std::string metric(score.metric->name);
    const Counts& all = score.counts;
    execute(totals, run, score.split, metric, score.gold_hash, all.correct, all.incorrect, all.partial,
            all.spurious, all.missing, all.exact, score.macro_f1);
    for (const auto& [sentence, relation, label, c] : rows) {
      execute(counts, run, score.split, metric, sentence, relation ? "relations" : "entities", label,
              c.correct, c.incorrect, c.partial, c.spurious, c.missing, c.exact, c.mislabelled);
    }
  }
}

Predictions select_predictions(SQLite::Database& sql, const std::string& run, const std::string& split,
                               Task task) {
  Predictions predictions{{split, task}};
  const int number = static_cast<int>(task);
  auto answer = statement(sql,
                          "SELECT gold_hash, symmetric, official_layout FROM answers JOIN runs ON id = run "
                          "WHERE run = ? AND split = ? AND scenario = ?",
                          run, split, number);
  if (!answer.executeStep()) return predictions;
  // While `answer` stands on its row, the other two queries see the same state of the database.
  EvaluationSet& set = predictions.set;
  set.gold = restore_gold(first_column(statement(
      sql, "SELECT json FROM gold WHERE gold_hash = ? ORDER BY sentence", answer.getColumn(0).getString())));
  set.symmetric = nlohmann::json::parse(answer.getColumn(1).getString()).get<Labels>();
  set.official_layout = answer.getColumn(2).getInt() != 0;
  predictions.predicted = restore_predicted(
      first_column(statement(
          sql, "SELECT json FROM predictions WHERE run = ? AND split = ? AND scenario = ? ORDER BY sentence",
          run, split, number)),
      set.gold);
  return predictions;
}

void score_stored_predictions(SQLite::Database& sql) {
  for (const std::string& run : first_column(statement(sql, "SELECT id FROM runs"))) {
    bool official = false;
    for (auto answer = statement(sql, "SELECT split, scenario FROM answers WHERE run = ?", run);
         answer.executeStep();) {
      const Predictions predictions = select_predictions(sql, run, answer.getColumn(0).getString(),
                                                         static_cast<Task>(answer.getColumn(1).getInt()));
      insert_scores(sql, run, score_predictions(predictions));
      official = official || is_from_official_layout(predictions.set.gold);
    }
    statement(sql, "UPDATE runs SET official_layout = ? WHERE id = ?", official, run).exec();
  }
}

}  // namespace kdlab
