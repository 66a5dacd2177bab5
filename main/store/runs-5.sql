ALTER TABLE runs ADD COLUMN device TEXT NOT NULL DEFAULT ''; -- deviceKeyOf its adapter's name

DROP INDEX runs_by_adapter;
CREATE INDEX runs_by_device ON runs (device, createdAt);
