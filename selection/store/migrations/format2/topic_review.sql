-- A teacher's draft of a topic, which waits for the office or was declined. Approval copies it into topic, and deletes it.
CREATE TABLE topic_proposal (
  topic_id    VARCHAR(64) NOT NULL PRIMARY KEY,
  title       VARCHAR(200) NOT NULL,
  description TEXT NOT NULL,
  majors      TEXT,
  types       TEXT,
  capacity    INTEGER NOT NULL,
  declined    BOOLEAN NOT NULL DEFAULT FALSE,
  reason      TEXT NOT NULL
) {keyed table};

-- Rises with each change to a topic's texts, so that servers need not read them again to find one.
ALTER TABLE topic ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- An import leaves these as their teacher wrote them.
ALTER TABLE topic ADD COLUMN teacher_wrote BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE teacher ADD COLUMN wrote_areas BOOLEAN NOT NULL DEFAULT FALSE;
