-- Changes whenever a board's bests do, so that a copy in memory can be told from a stale one. It is
-- random, not a count, so that no two boards ever share one. 53 bits fit a JSON number.
ALTER TABLE boards ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;

UPDATE boards SET stamp = random() >> 11;

CREATE TRIGGER bests_added AFTER INSERT ON bests
BEGIN
    UPDATE boards SET stamp = random() >> 11 WHERE id = NEW.board_id;
END;

CREATE TRIGGER bests_changed AFTER UPDATE ON bests
BEGIN
    UPDATE boards SET stamp = random() >> 11 WHERE id = NEW.board_id;
END;

CREATE TRIGGER bests_removed AFTER DELETE ON bests
BEGIN
    UPDATE boards SET stamp = random() >> 11 WHERE id = OLD.board_id;
END;

-- Holds all that a history lists. One user's rows lie far apart in the table, a page for each.
DROP INDEX submissions_in_order;
CREATE INDEX submissions_in_order ON submissions
    (user_id, id, run, problem, file_name, status, created_at, verdict, device, score);
