CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  header TEXT NOT NULL, -- JSON: RunHeader
  counts TEXT NOT NULL DEFAULT '{}' -- JSON: cases by verdict
);

CREATE TABLE cases (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  id TEXT NOT NULL,
  verdict TEXT NOT NULL,
  summary TEXT NOT NULL,
  record BLOB NOT NULL, -- all that is needed to run the case again, and its problems
  output BLOB,
  PRIMARY KEY (run, position)
);

CREATE TABLE blobs (
  hash TEXT PRIMARY KEY, -- SHA-256 of the inflated bytes
  deflated BLOB NOT NULL
);

CREATE TABLE blob_uses (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  part TEXT NOT NULL, -- the column of cases that names the blob
  hash TEXT NOT NULL,
  PRIMARY KEY (run, part, hash)
) WITHOUT ROWID;

CREATE INDEX blob_uses_by_hash ON blob_uses (hash);

CREATE TRIGGER drop_unused_blob AFTER DELETE ON blob_uses
WHEN NOT EXISTS (SELECT 1 FROM blob_uses WHERE hash = old.hash)
BEGIN
  DELETE FROM blobs WHERE hash = old.hash;
END;
