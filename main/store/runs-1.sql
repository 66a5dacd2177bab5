CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  createdAt TEXT NOT NULL,
  title TEXT NOT NULL,
  adapter TEXT NOT NULL, -- its name
  counts TEXT NOT NULL DEFAULT '{}', -- JSON: cases by verdict
  name TEXT NOT NULL DEFAULT '',
  note TEXT NOT NULL DEFAULT '',
  pinned INTEGER NOT NULL DEFAULT 0,
  hasBulk INTEGER NOT NULL DEFAULT 0,
  droppedAt TEXT,
  header TEXT NOT NULL -- JSON: RunHeader
);

CREATE INDEX runs_by_date ON runs (createdAt);
CREATE INDEX runs_by_adapter ON runs (adapter);
CREATE INDEX droppable_runs ON runs (createdAt) WHERE hasBulk AND NOT pinned;

CREATE TABLE cases (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  id TEXT NOT NULL,
  file TEXT NOT NULL,
  verdict TEXT NOT NULL,
  summary TEXT NOT NULL,
  digest TEXT NOT NULL, -- JSON: its measure and hashes
  PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE INDEX cases_by_id ON cases (id);

-- A case's 'record' is all that it takes to run it again, and is never dropped. Its 'bulk' is the rest.
CREATE TABLE parts (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  part TEXT NOT NULL,
  position INTEGER NOT NULL,
  packed BLOB NOT NULL,
  PRIMARY KEY (run, part, position)
);

CREATE TABLE settings (key TEXT PRIMARY KEY, value NOT NULL);

CREATE TABLE blobs (
  hash TEXT PRIMARY KEY, -- SHA-256 of the inflated bytes
  deflated BLOB NOT NULL
);

CREATE TABLE blob_uses (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  part TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (run, part, hash)
) WITHOUT ROWID;

CREATE INDEX blob_uses_by_hash ON blob_uses (hash);

CREATE TRIGGER drop_unused_blob AFTER DELETE ON blob_uses
WHEN NOT EXISTS (SELECT 1 FROM blob_uses WHERE hash = old.hash)
BEGIN
  DELETE FROM blobs WHERE hash = old.hash;
END;
