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
)sql"};

}  // namespace kdlab
