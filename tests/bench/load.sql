-- A term's work. The temporary tables `size (users, submissions)` and `offered (id, version, model)`
-- say how much, and of which problems.

WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers, size WHERE n < users)
INSERT INTO users (name, role) SELECT 'student' || n, 'student' FROM numbers;

CREATE TEMP TABLE students AS SELECT id FROM users WHERE role = 'student';

-- Users and problems are mixed in time, so that no page finds its rows side by side. Low-numbered
-- problems are the popular ones, and nearly everybody is on the first's board.
CREATE TEMP TABLE draws AS
WITH RECURSIVE numbers (n) AS
    (SELECT 1 UNION ALL SELECT n + 1 FROM numbers, size WHERE n < submissions)
SELECT n, 1 + abs(random()) % users AS student, abs(random()) % 100 AS luck,
    1 + abs(random()) % 1000 * (abs(random()) % 1000) * (SELECT count(*) FROM offered) / 1000000
        AS problem,
    strftime('%Y-%m-%dT%H:%M:%fZ', 'now',
             ((n - submissions) * 8000000 / submissions - 7200) || ' seconds') AS time
FROM numbers, size;

INSERT INTO submissions (user_id, problem, file_name, status, created_at, finished_at, verdict,
                         device, model, score, problem_version, run)
SELECT students.id, offered.id, offered.id || '.cu', 'done', time, time,
    CASE WHEN luck < 70 THEN 'accepted' WHEN luck < 90 THEN 'wrong_answer' ELSE 'compile_error' END,
    'emulator', model, iif(luck < 60, 20000 + abs(random()) % 1000 * (abs(random()) % 1000), NULL),
    version, iif(luck BETWEEN 60 AND 69, '{}', NULL)
FROM draws CROSS JOIN students ON students.rowid = student
CROSS JOIN offered ON offered.rowid = draws.problem ORDER BY draws.rowid;

INSERT INTO sources SELECT id, '// submission ' || id FROM submissions;
INSERT INTO results SELECT id, json_object('verdict', verdict) FROM submissions;

INSERT OR IGNORE INTO boards (problem, device, model, version, unit)
SELECT id, 'emulator', model, version, 'cycles' FROM offered;

INSERT INTO bests (board_id, user_id, submission_id, score)
SELECT boards.id, user_id, best, score FROM
    (SELECT user_id, problem, id AS best, min(score) AS score FROM submissions
     WHERE score IS NOT NULL GROUP BY user_id, problem)
JOIN boards USING (problem);

-- A course of 500 with ten weekly assignments: two anonymous, one hidden, and two yet to open.
INSERT INTO courses (id, title) VALUES (1, 'GPU programming');
INSERT INTO enrolments (course_id, user_id) SELECT 1, id FROM students LIMIT 500;

INSERT INTO assignments (id, course_id, title, opens_at, due_at, leaderboard)
SELECT rowid, 1, 'Homework ' || rowid,
    strftime('%Y-%m-%dT%H:%M:%SZ', 'now', (rowid * 7 - 60) || ' days'),
    strftime('%Y-%m-%dT%H:%M:%SZ', 'now', (rowid * 7 - 53) || ' days'),
    CASE WHEN rowid IN (3, 4) THEN 'anonymous' WHEN rowid = 8 THEN 'hidden' ELSE 'named' END
FROM offered WHERE rowid <= 10;

INSERT INTO assignment_problems (assignment_id, problem)
SELECT assignments.id, offered.id FROM assignments JOIN offered
ON offered.rowid = iif(assignments.id <= 8, assignments.id, assignments.id + 20);
