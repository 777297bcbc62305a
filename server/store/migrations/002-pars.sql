-- The score of each problem's tuned solution: the mark to beat. It holds only while the problem
-- has this version and this source for its par.
CREATE TABLE pars (
    problem         TEXT NOT NULL,
    device          TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    source          TEXT NOT NULL,
    score           REAL NOT NULL,
    unit            TEXT NOT NULL,
    PRIMARY KEY (problem, device)
) STRICT;
