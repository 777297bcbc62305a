-- Whether its result is to have the SASS, which takes too long to make for every one.
ALTER TABLE submissions ADD COLUMN wants_sass INTEGER NOT NULL DEFAULT 0;
