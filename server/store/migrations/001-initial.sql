-- Times are UTC, as 2026-01-31T09:30:00.000Z, so that they sort as text.

-- What the server remembers about itself, such as the address of its last start.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE users (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role       TEXT NOT NULL CHECK (role IN ('student', 'instructor', 'admin')),
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- API tokens, browser sessions and one-time sign-in links. Only each secret's hash is kept.
CREATE TABLE credentials (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users (id),
    kind       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    expires_at TEXT
) STRICT;

CREATE INDEX credentials_by_user ON credentials (user_id);

-- The rows that are not done are the queue. `failures` counts the workers that died on this job.
CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id     INTEGER NOT NULL REFERENCES users (id),
    problem     TEXT NOT NULL,
    file_name   TEXT NOT NULL,
    status      TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done')),
    failures    INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    finished_at TEXT,
    verdict     TEXT,
    device      TEXT,
    score       REAL,
    CHECK ((status = 'done') = (verdict IS NOT NULL))
) STRICT;

CREATE INDEX submissions_queued ON submissions (id) WHERE status = 'queued';
CREATE INDEX submissions_running ON submissions (id) WHERE status = 'running';
CREATE INDEX submissions_by_user ON submissions (user_id, problem);

-- The long texts live apart, so that the rows above stay small.
CREATE TABLE sources (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions (id),
    source        TEXT NOT NULL
) STRICT;

CREATE TABLE results (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions (id),
    result        TEXT NOT NULL -- JSON: docs/results.md
) STRICT;

CREATE TABLE boards (
    id      INTEGER PRIMARY KEY,
    problem TEXT NOT NULL,
    device  TEXT NOT NULL,
    unit    TEXT NOT NULL,
    UNIQUE (problem, device)
) STRICT;

-- Each user's best, kept as results arrive, so that a leaderboard never reads the submissions.
CREATE TABLE bests (
    board_id      INTEGER NOT NULL REFERENCES boards (id),
    user_id       INTEGER NOT NULL REFERENCES users (id),
    submission_id INTEGER NOT NULL REFERENCES submissions (id),
    score         REAL NOT NULL,
    PRIMARY KEY (board_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX bests_in_order ON bests (board_id, score, submission_id);
