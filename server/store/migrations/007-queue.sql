-- The type of device that the submission waits for; '' for the server's usual one.
ALTER TABLE submissions ADD COLUMN wanted_device TEXT NOT NULL DEFAULT '';

-- The queue is in order of turn, and a user has one submission in each.
ALTER TABLE submissions ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;

DROP INDEX submissions_queued;
CREATE INDEX submissions_queued ON submissions (wanted_device, turn, id) WHERE status = 'queued';
CREATE INDEX submissions_unfinished ON submissions (user_id, wanted_device, turn)
    WHERE status != 'done';

-- The types of device that workers on other machines have had, in the order that they first came.
CREATE TABLE devices (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL UNIQUE,
    kind    TEXT NOT NULL CHECK (kind IN ('gpu', 'cpu')),
    seen_at TEXT NOT NULL
) STRICT;
