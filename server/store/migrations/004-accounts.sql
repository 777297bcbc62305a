-- An Argon2id hash in libsodium's text form; NULL until the user chooses a password.
ALTER TABLE users ADD COLUMN password_hash TEXT;

-- For API tokens: what their owner calls them, and the last day of their use, as 2026-01-31.
ALTER TABLE credentials ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE credentials ADD COLUMN last_used_on TEXT;
