-- The version of the problem that the submission's result names. It is '' for a result from before
-- there were versions, until the server offers that problem (see leaderboard_adopt).
ALTER TABLE submissions ADD COLUMN problem_version TEXT NOT NULL DEFAULT '';

UPDATE submissions SET problem_version = coalesce(json_extract(result, '$.problem_version'), '')
    FROM results WHERE submission_id = id AND json_valid(result);

-- A board for each version. Every earlier best is also the best of its own version, so none is lost.
CREATE TEMP TABLE units AS SELECT problem, device, unit FROM boards;
DROP TABLE bests;
DROP TABLE boards;

CREATE TABLE boards (
    id         INTEGER PRIMARY KEY,
    problem    TEXT NOT NULL,
    device     TEXT NOT NULL,
    unit       TEXT NOT NULL,
    version    TEXT NOT NULL DEFAULT '',
    started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    UNIQUE (problem, device, version)
) STRICT;

CREATE TABLE bests (
    board_id      INTEGER NOT NULL REFERENCES boards (id),
    user_id       INTEGER NOT NULL REFERENCES users (id),
    submission_id INTEGER NOT NULL REFERENCES submissions (id),
    score         REAL NOT NULL,
    PRIMARY KEY (board_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX bests_in_order ON bests (board_id, score, submission_id);

INSERT INTO boards (problem, device, unit, version, started_at)
    SELECT problem, device, unit, problem_version, min(created_at)
    FROM submissions JOIN units USING (problem, device) WHERE score IS NOT NULL
    GROUP BY problem, device, problem_version;

INSERT INTO bests (board_id, user_id, submission_id, score)
    SELECT boards.id, user_id, s.id, score FROM submissions AS s JOIN boards USING (problem, device)
    WHERE score IS NOT NULL AND version = problem_version
    ON CONFLICT DO UPDATE SET submission_id = excluded.submission_id, score = excluded.score
    WHERE (excluded.score, excluded.submission_id) < (score, submission_id);

DROP TABLE units;

-- A par for each version too: speed tiers compare a result with the par of its own.
CREATE TABLE versioned_pars (
    problem         TEXT NOT NULL,
    device          TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    source          TEXT NOT NULL,
    score           REAL NOT NULL,
    unit            TEXT NOT NULL,
    PRIMARY KEY (problem, device, problem_version)
) STRICT;

INSERT INTO versioned_pars SELECT * FROM pars;
DROP TABLE pars;
ALTER TABLE versioned_pars RENAME TO pars;

-- Each text that a problem has had, from a folder or a push, and what its check said. The rows that
-- are queued or running are the queue of checks.
CREATE TABLE revisions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    problem     TEXT NOT NULL,
    origin      TEXT NOT NULL CHECK (origin IN ('folder', 'push')),
    path        TEXT,                          -- of a folder's file
    user_id     INTEGER REFERENCES users (id), -- who pushed it
    status      TEXT NOT NULL CHECK (status IN ('queued', 'running', 'passed', 'refused')),
    failures    INTEGER NOT NULL DEFAULT 0,
    fit         INTEGER NOT NULL DEFAULT 0,    -- whether it may be offered
    withdrawn   INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    finished_at TEXT,
    version     TEXT,
    error       TEXT,
    packed      TEXT,                          -- JSON; NULL for a file that could not be loaded
    result      TEXT                           -- the check's
) STRICT;

CREATE INDEX revisions_in_force ON revisions (problem, origin, id, fit) WHERE NOT withdrawn;
CREATE INDEX revisions_queued ON revisions (id) WHERE status = 'queued';

CREATE TABLE rejudges (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users (id),
    kind       TEXT NOT NULL CHECK (kind IN ('problem', 'user', 'assignment')),
    subject    TEXT NOT NULL, -- the problem's id, the user's name or the assignment's title
    total      INTEGER NOT NULL DEFAULT 0,
    outcome    TEXT CHECK (outcome IN ('applied', 'discarded')),
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    closed_at  TEXT
) STRICT;

-- One submission's part in a rejudge. The old_ columns are filled in when the rejudge is closed;
-- until then the submission itself holds them.
CREATE TABLE regradings (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    rejudge_id      INTEGER NOT NULL REFERENCES rejudges (id),
    submission_id   INTEGER NOT NULL REFERENCES submissions (id),
    status          TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done')),
    failures        INTEGER NOT NULL DEFAULT 0,
    old_verdict     TEXT,
    old_device      TEXT,
    old_score       REAL,
    verdict         TEXT,
    device          TEXT,
    score           REAL,
    unit            TEXT,
    problem_version TEXT,
    message         TEXT,
    result          TEXT, -- until the rejudge is closed
    UNIQUE (rejudge_id, submission_id)
) STRICT;

CREATE INDEX regradings_queued ON regradings (id) WHERE status = 'queued';
CREATE INDEX regradings_running ON regradings (id) WHERE status = 'running';

-- The results that rejudges have replaced.
CREATE TABLE earlier_results (
    submission_id INTEGER NOT NULL REFERENCES submissions (id),
    rejudge_id    INTEGER NOT NULL REFERENCES rejudges (id),
    result        TEXT NOT NULL,
    PRIMARY KEY (submission_id, rejudge_id)
) STRICT;
