-- `join_code` is kept as it is shown, since instructors read it out again; NULL turns joining off.
CREATE TABLE courses (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    title     TEXT NOT NULL,
    join_code TEXT UNIQUE
) STRICT;

CREATE TABLE course_instructors (
    course_id INTEGER NOT NULL REFERENCES courses (id) ON DELETE CASCADE,
    user_id   INTEGER NOT NULL REFERENCES users (id),
    PRIMARY KEY (course_id, user_id)
) STRICT, WITHOUT ROWID;

-- The details come from a roster, and only the course's instructors see them.
CREATE TABLE enrolments (
    course_id  INTEGER NOT NULL REFERENCES courses (id) ON DELETE CASCADE,
    user_id    INTEGER NOT NULL REFERENCES users (id),
    full_name  TEXT NOT NULL DEFAULT '',
    email      TEXT NOT NULL DEFAULT '',
    student_id TEXT NOT NULL DEFAULT '',
    section    TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (course_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX enrolments_by_user ON enrolments (user_id);

-- An account that a course's roster created and that nobody has used, with the hash of the link
-- that sets its first password, once one has been made.
CREATE TABLE invitations (
    user_id    INTEGER PRIMARY KEY REFERENCES users (id),
    course_id  INTEGER NOT NULL REFERENCES courses (id) ON DELETE CASCADE,
    hash       TEXT UNIQUE,
    expires_at TEXT
) STRICT;

-- An account that has had any other way in is somebody's, for good.
CREATE TRIGGER credentials_end_invitations AFTER INSERT ON credentials
BEGIN
    DELETE FROM invitations WHERE user_id = NEW.user_id;
END;

-- `due_at` is the last second that is on time. The penalty is in percent for each day begun.
CREATE TABLE assignments (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id        INTEGER NOT NULL REFERENCES courses (id),
    title            TEXT NOT NULL,
    opens_at         TEXT NOT NULL,
    due_at           TEXT NOT NULL,
    time_zone        TEXT NOT NULL DEFAULT 'UTC',
    late_penalty     REAL NOT NULL DEFAULT 100,
    late_penalty_cap REAL NOT NULL DEFAULT 100,
    leaderboard      TEXT NOT NULL DEFAULT 'named'
        CHECK (leaderboard IN ('named', 'anonymous', 'hidden'))
) STRICT;

CREATE INDEX assignments_by_course ON assignments (course_id);

CREATE TABLE assignment_problems (
    assignment_id INTEGER NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
    problem       TEXT NOT NULL,
    position      INTEGER NOT NULL DEFAULT 0,
    points        REAL NOT NULL DEFAULT 10,
    relative_to   TEXT NOT NULL DEFAULT 'reference' CHECK (relative_to IN ('par', 'reference')),
    tiers         TEXT NOT NULL DEFAULT '[]', -- JSON: [{"within", "points"}]
    PRIMARY KEY (assignment_id, problem)
) STRICT, WITHOUT ROWID;

CREATE INDEX assignment_problems_by_problem ON assignment_problems (problem);

CREATE TABLE extensions (
    assignment_id INTEGER NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
    user_id       INTEGER NOT NULL REFERENCES users (id),
    due_at        TEXT NOT NULL,
    PRIMARY KEY (assignment_id, user_id)
) STRICT, WITHOUT ROWID;

-- The score of each problem's reference, graded as if it were a submission.
CREATE TABLE reference_scores (
    problem         TEXT NOT NULL,
    device          TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    score           REAL NOT NULL,
    PRIMARY KEY (problem, device, problem_version)
) STRICT, WITHOUT ROWID;
