-- The emulator's timing model that gave a score; '' for a GPU's. Scores of different models cannot
-- be compared, so each has boards, pars and reference scores of its own. Until now there was one.

-- Tables that others refer to are made anew below, with the same ids.
PRAGMA defer_foreign_keys = ON;

ALTER TABLE submissions ADD COLUMN model TEXT NOT NULL DEFAULT '';

DROP INDEX submissions_by_user;
DROP INDEX submissions_in_order;

UPDATE submissions SET model = 'a100-1' WHERE device = 'emulator';

CREATE INDEX submissions_by_user ON submissions
    (user_id, problem, id, device, model, score, verdict, run);
CREATE INDEX submissions_in_order ON submissions
    (user_id, id, run, problem, file_name, status, created_at, verdict, device, model, score);

-- Tells whether a rejudge is due.
CREATE INDEX submissions_by_model ON submissions (model, problem) WHERE score IS NOT NULL;

ALTER TABLE regradings ADD COLUMN model TEXT;
ALTER TABLE regradings ADD COLUMN old_model TEXT;

UPDATE regradings SET
    model = CASE WHEN device = 'emulator' THEN 'a100-1' WHEN device IS NOT NULL THEN '' END,
    old_model =
        CASE WHEN old_device = 'emulator' THEN 'a100-1' WHEN old_device IS NOT NULL THEN '' END;

CREATE TEMP TABLE old_boards AS SELECT * FROM boards;
DROP TABLE boards;

CREATE TABLE boards (
    id         INTEGER PRIMARY KEY,
    problem    TEXT NOT NULL,
    device     TEXT NOT NULL,
    unit       TEXT NOT NULL,
    version    TEXT NOT NULL DEFAULT '',
    started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    stamp      INTEGER NOT NULL DEFAULT 0,
    model      TEXT NOT NULL DEFAULT '',
    UNIQUE (problem, device, version, model)
) STRICT;

INSERT INTO boards SELECT *, iif(device = 'emulator', 'a100-1', '') FROM old_boards;
DROP TABLE old_boards;

CREATE TEMP TABLE old_pars AS SELECT * FROM pars;
DROP TABLE pars;

CREATE TABLE pars (
    problem         TEXT NOT NULL,
    device          TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    source          TEXT NOT NULL,
    score           REAL NOT NULL,
    unit            TEXT NOT NULL,
    model           TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (problem, device, problem_version, model)
) STRICT;

INSERT INTO pars SELECT *, iif(device = 'emulator', 'a100-1', '') FROM old_pars;
DROP TABLE old_pars;

CREATE TEMP TABLE old_reference_scores AS SELECT * FROM reference_scores;
DROP TABLE reference_scores;

-- The key's columns come first, or SQLite 3.40's integrity check reports a NULL that is not there.
CREATE TABLE reference_scores (
    problem         TEXT NOT NULL,
    device          TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    model           TEXT NOT NULL,
    score           REAL NOT NULL,
    PRIMARY KEY (problem, device, problem_version, model)
) STRICT, WITHOUT ROWID;

INSERT INTO reference_scores
    SELECT problem, device, problem_version, iif(device = 'emulator', 'a100-1', ''), score
    FROM old_reference_scores;
DROP TABLE old_reference_scores;

-- A rejudge may be of all that a model scored.
CREATE TEMP TABLE old_rejudges AS SELECT * FROM rejudges;
DROP TABLE rejudges;

CREATE TABLE rejudges (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users (id),
    kind       TEXT NOT NULL CHECK (kind IN ('problem', 'user', 'assignment', 'model')),
    subject    TEXT NOT NULL, -- the problem's id, the assignment's title, or a name
    total      INTEGER NOT NULL DEFAULT 0,
    outcome    TEXT CHECK (outcome IN ('applied', 'discarded')),
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    closed_at  TEXT
) STRICT;

INSERT INTO rejudges SELECT * FROM old_rejudges;
DROP TABLE old_rejudges;
