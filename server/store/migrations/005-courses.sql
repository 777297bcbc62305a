CREATE TABLE courses (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL
) STRICT;

CREATE TABLE enrolments (
    course_id INTEGER NOT NULL REFERENCES courses (id),
    user_id   INTEGER NOT NULL REFERENCES users (id),
    PRIMARY KEY (course_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE assignments (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER NOT NULL REFERENCES courses (id),
    title     TEXT NOT NULL,
    opens_at  TEXT NOT NULL,
    due_at    TEXT NOT NULL
) STRICT;

CREATE TABLE assignment_problems (
    assignment_id INTEGER NOT NULL REFERENCES assignments (id),
    problem       TEXT NOT NULL,
    PRIMARY KEY (assignment_id, problem)
) STRICT, WITHOUT ROWID;
