-- For the admin's page, which lists the latest.
CREATE INDEX submissions_judge_errors ON submissions (finished_at) WHERE verdict = 'judge_error';
