-- A run tries a source on the examples or on sizes of one's own, and is never ranked. This holds
-- those sizes as a JSON object, which is empty for the examples; it is NULL for a ranked submission.
ALTER TABLE submissions ADD COLUMN run TEXT;

-- What the client called its request, so that sending it again makes no second submission.
ALTER TABLE submissions ADD COLUMN request_key TEXT;

CREATE UNIQUE INDEX submissions_by_request ON submissions (user_id, request_key)
    WHERE request_key IS NOT NULL;

CREATE INDEX submissions_in_order ON submissions (user_id, id);

-- Holds all that a history's chart and the marks of solved problems read.
DROP INDEX submissions_by_user;
CREATE INDEX submissions_by_user ON submissions (user_id, problem, id, device, score, verdict, run);
