-- A topic's seats are counted under its teacher's lock and version. remain is signed, like a teacher's.
CREATE TABLE topic (
  id           VARCHAR(64) NOT NULL PRIMARY KEY,
  teacher_id   VARCHAR(64) NOT NULL,
  status       VARCHAR(16) NOT NULL DEFAULT 'approved',
  capacity     INTEGER NOT NULL CHECK (capacity >= 0),
  remain       INTEGER NOT NULL,
  opening_held INTEGER NOT NULL DEFAULT 0,
  capacity_set BOOLEAN NOT NULL DEFAULT FALSE,
  majors       TEXT,
  types        TEXT,
  title        VARCHAR(200) NOT NULL DEFAULT '',
  description  TEXT
) {keyed table};

CREATE INDEX topic_teacher ON topic (teacher_id);

-- selection.Quota, as a JSON array. In the teacher's own row, a quota costs a decision no further read or write.
ALTER TABLE teacher ADD COLUMN quotas TEXT;
ALTER TABLE teacher ADD COLUMN minimum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE teacher ADD COLUMN email VARCHAR(254) NOT NULL DEFAULT '';

ALTER TABLE student ADD COLUMN type VARCHAR(200) NOT NULL DEFAULT '';
ALTER TABLE student ADD COLUMN class VARCHAR(200) NOT NULL DEFAULT '';
ALTER TABLE student ADD COLUMN email VARCHAR(254) NOT NULL DEFAULT '';
ALTER TABLE student ADD COLUMN class_rank INTEGER NOT NULL DEFAULT 0;

ALTER TABLE choose_record ADD COLUMN topic_id VARCHAR(64);

-- The student's type, under which their seat counts.
ALTER TABLE choose_record ADD COLUMN student_type VARCHAR(200) NOT NULL DEFAULT '';

ALTER TABLE journal ADD COLUMN topic_id VARCHAR(64);
ALTER TABLE journal ADD COLUMN from_topic_id VARCHAR(64);
ALTER TABLE journal ADD COLUMN after_topic VARCHAR(64);

-- The other choices of a select with backups that had no seat.
ALTER TABLE journal ADD COLUMN were_full TEXT;

ALTER TABLE selection_round ADD COLUMN by_topic BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE selection_round ADD COLUMN min_choices INTEGER NOT NULL DEFAULT 0;
ALTER TABLE selection_round ADD COLUMN max_per_teacher INTEGER NOT NULL DEFAULT 0;
ALTER TABLE selection_round ADD COLUMN hide_grades BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE selection_round ADD COLUMN advances INTEGER NOT NULL DEFAULT 0;
ALTER TABLE selection_round ADD COLUMN advanced_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE selection_round ADD COLUMN placed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE selection_round ADD COLUMN sent_ahead BOOLEAN NOT NULL DEFAULT FALSE;
