-- An Argon2id hash in libsodium's text form; NULL until the user chooses a password.
ALTER TABLE users ADD COLUMN password_hash TEXT;

-- For API tokens: what their owner calls them, and the last day of their use, as 2026-01-31.
ALTER TABLE credentials ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE credentials ADD COLUMN last_used_on TEXT;

-- For a session that was begun with an API token: that token, with which it ends.
ALTER TABLE credentials ADD COLUMN token_id INTEGER REFERENCES credentials (id) ON DELETE CASCADE;
CREATE INDEX credentials_by_token ON credentials (token_id) WHERE token_id IS NOT NULL;
