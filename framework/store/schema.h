#pragma once

#include <array>

namespace kdlab {

/// Marks the file as kdlab's: "KDLB".
inline constexpr int application_id = 0x4B444C42;

/// Step N takes a database from version N to N + 1. A released step is never edited.
inline constexpr std::array schema_steps = {R"sql(
CREATE TABLE runs (
  id TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL,
  group_id TEXT NOT NULL,
  seed INTEGER NOT NULL,
  sweep TEXT,
  trial INTEGER,
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  seconds REAL NOT NULL,
  corpus TEXT NOT NULL,
  data_hash TEXT NOT NULL,
  encoder_commit TEXT NOT NULL,
  version TEXT NOT NULL,
  machine TEXT NOT NULL,
  device TEXT NOT NULL,
  precision TEXT NOT NULL,
  threads INTEGER NOT NULL
);
CREATE INDEX runs_by_name ON runs (name);
CREATE INDEX runs_by_group ON runs (group_id);
CREATE INDEX runs_by_sweep ON runs (sweep);

CREATE TABLE configs (
  run TEXT NOT NULL PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  toml TEXT NOT NULL
);

CREATE TABLE settings (
  run TEXT REFERENCES runs ON DELETE CASCADE,
  key TEXT,
  value TEXT NOT NULL,
  PRIMARY KEY (run, key)
) WITHOUT ROWID;

CREATE TABLE labellers (
  run TEXT REFERENCES runs ON DELETE CASCADE,
  task TEXT,
  id TEXT NOT NULL,
  labeller TEXT NOT NULL,
  steps INTEGER NOT NULL,
  chosen_step INTEGER NOT NULL,
  seconds REAL NOT NULL,
  left_out INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  diverged INTEGER NOT NULL,
  PRIMARY KEY (run, task)
) WITHOUT ROWID;

CREATE TABLE curves (
  run TEXT,
  task TEXT,
  step INTEGER,
  loss REAL,
  precision REAL NOT NULL,
  recall REAL NOT NULL,
  f1 REAL NOT NULL,
  PRIMARY KEY (run, task, step),
  FOREIGN KEY (run, task) REFERENCES labellers ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE totals (
  run TEXT REFERENCES runs ON DELETE CASCADE,
  split TEXT,
  scenario INTEGER,
  gold_hash TEXT NOT NULL,
  correct INTEGER NOT NULL,
  incorrect INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  spurious INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  exact INTEGER NOT NULL,
  PRIMARY KEY (run, split, scenario)
) WITHOUT ROWID;

CREATE TABLE counts (
  run TEXT,
  split TEXT,
  scenario INTEGER,
  sentence INTEGER,
  task TEXT,
  label TEXT,
  correct INTEGER NOT NULL,
  incorrect INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  spurious INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  exact INTEGER NOT NULL,
  PRIMARY KEY (run, split, scenario, sentence, task, label),
  FOREIGN KEY (run, split, scenario) REFERENCES totals ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE gold (
  gold_hash TEXT NOT NULL,
  sentence INTEGER NOT NULL,
  json TEXT NOT NULL,
  PRIMARY KEY (gold_hash, sentence)
);

CREATE TABLE predictions (
  run TEXT NOT NULL,
  split TEXT NOT NULL,
  scenario INTEGER NOT NULL,
  sentence INTEGER NOT NULL,
  json TEXT NOT NULL,
  PRIMARY KEY (run, split, scenario, sentence),
  FOREIGN KEY (run, split, scenario) REFERENCES totals ON DELETE CASCADE
);

CREATE VIEW scores AS
SELECT run, name, group_id, seed, sweep, trial, split, scenario,
       ifnull(credit / submitted, 0.0) AS precision,
       ifnull(credit / expected, 0.0) AS recall,
       ifnull(2 * credit / (submitted + expected), 0.0) AS f1
FROM (SELECT *, correct + partial / 2.0 AS credit, correct + incorrect + partial + spurious AS submitted,
             correct + incorrect + partial + missing AS expected FROM totals)
JOIN runs ON id = run;

CREATE VIEW group_scores AS
SELECT group_id, name, split, scenario, count(*) AS n, avg(precision) AS precision, avg(recall) AS recall,
       avg(f1) AS f1, sqrt(max(0, sum(f1 * f1) - sum(f1) * avg(f1)) / (count(*) - 1)) AS f1_deviation
FROM scores GROUP BY group_id, split, scenario;

CREATE VIEW label_scores AS
SELECT run, split, scenario, task, label, expected AS support,
       ifnull(credit / submitted, 0.0) AS precision,
       ifnull(credit / expected, 0.0) AS recall,
       ifnull(2 * credit / (submitted + expected), 0.0) AS f1
FROM (SELECT run, split, scenario, task, label, sum(correct + partial / 2.0) AS credit,
             sum(correct + incorrect + partial + spurious) AS submitted,
             sum(correct + incorrect + partial + missing) AS expected
      FROM counts GROUP BY run, split, scenario, task, label);
)sql",
                                            // Counts are kept by metric. The tables `totals` and `counts`
                                            // become views of the scenarios' share of them.
                                            R"sql(
DROP VIEW group_scores;
DROP VIEW scores;
DROP VIEW label_scores;
DROP TABLE counts;

ALTER TABLE runs ADD COLUMN official_layout INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN trained_on_develop INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN shared_sentences INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET trained_on_develop = 1
WHERE id IN (SELECT run FROM settings WHERE key = 'train_on_develop' AND value = 'true');

ALTER TABLE totals RENAME TO answers;
ALTER TABLE answers DROP COLUMN correct;
ALTER TABLE answers DROP COLUMN incorrect;
ALTER TABLE answers DROP COLUMN partial;
ALTER TABLE answers DROP COLUMN spurious;
ALTER TABLE answers DROP COLUMN missing;
ALTER TABLE answers DROP COLUMN exact;
ALTER TABLE answers ADD COLUMN symmetric TEXT NOT NULL DEFAULT '[]';

CREATE TABLE metric_totals (
  run TEXT REFERENCES runs ON DELETE CASCADE,
  split TEXT,
  metric TEXT,
  gold_hash TEXT NOT NULL,
  correct INTEGER NOT NULL,
  incorrect INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  spurious INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  exact INTEGER NOT NULL,
  macro_f1 REAL NOT NULL,
  PRIMARY KEY (run, split, metric)
) WITHOUT ROWID;

CREATE TABLE metric_counts (
  run TEXT,
  split TEXT,
  metric TEXT,
  sentence INTEGER,
  task TEXT,
  label TEXT,
  correct INTEGER NOT NULL,
  incorrect INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  spurious INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  exact INTEGER NOT NULL,
  mislabelled INTEGER NOT NULL,
  PRIMARY KEY (run, split, metric, sentence, task, label),
  FOREIGN KEY (run, split, metric) REFERENCES metric_totals ON DELETE CASCADE
) WITHOUT ROWID;

CREATE VIEW metric_scores AS
SELECT run, name, group_id, seed, sweep, trial, split, metric,
       ifnull(credit / submitted, 0.0) AS precision,
       ifnull(credit / expected, 0.0) AS recall,
       ifnull(2 * credit / (submitted + expected), 0.0) AS f1,
       macro_f1
FROM (SELECT *, correct + partial / 2.0 AS credit, correct + incorrect + partial + spurious AS submitted,
             correct + incorrect + partial + missing AS expected FROM metric_totals)
JOIN runs ON id = run;

CREATE VIEW metric_group_scores AS
SELECT group_id, name, split, metric, count(*) AS n, avg(precision) AS precision, avg(recall) AS recall,
       avg(f1) AS f1, sqrt(max(0, sum(f1 * f1) - sum(f1) * avg(f1)) / (count(*) - 1)) AS f1_deviation,
       avg(macro_f1) AS macro_f1
FROM metric_scores GROUP BY group_id, split, metric;

CREATE VIEW metric_label_scores AS
SELECT run, split, metric, task, label, expected AS support,
       ifnull(credit / submitted, 0.0) AS precision,
       ifnull(credit / expected, 0.0) AS recall,
       ifnull(2 * credit / (submitted + expected), 0.0) AS f1
FROM (SELECT run, split, metric, task, label, sum(correct + partial / 2.0) AS credit,
             sum(correct + mislabelled + partial + spurious) AS submitted,
             sum(correct + incorrect + partial + missing) AS expected
      FROM metric_counts GROUP BY run, split, metric, task, label);

CREATE TABLE scenarios (metric TEXT NOT NULL PRIMARY KEY, scenario INTEGER NOT NULL UNIQUE) WITHOUT ROWID;
INSERT INTO scenarios VALUES ('scenario1', 1), ('scenario2', 2), ('scenario3', 3);

CREATE VIEW totals AS
SELECT run, split, scenario, gold_hash, correct, incorrect, partial, spurious, missing, exact
FROM metric_totals CROSS JOIN scenarios USING (metric);

CREATE VIEW counts AS
SELECT run, split, scenario, sentence, task, label, correct, incorrect, partial, spurious, missing, exact
FROM metric_counts CROSS JOIN scenarios USING (metric)
WHERE correct + incorrect + partial + spurious + missing > 0;

CREATE VIEW scores AS
SELECT run, name, group_id, seed, sweep, trial, split, scenario, precision, recall, f1
FROM metric_scores CROSS JOIN scenarios USING (metric);

CREATE VIEW group_scores AS
SELECT group_id, name, split, scenario, n, precision, recall, f1, f1_deviation
FROM metric_group_scores CROSS JOIN scenarios USING (metric);

CREATE VIEW label_scores AS
SELECT run, split, scenario, task, label, support, precision, recall, f1
FROM metric_label_scores CROSS JOIN scenarios USING (metric);
)sql"};

}  // namespace kdlab
