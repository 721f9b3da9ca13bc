-- The capacity with which each teacher was added or, with a topic or a type, that topic or quota.
-- The journal has every later one.
CREATE TABLE first_capacity (
  teacher_id   VARCHAR(64) NOT NULL,
  topic_id     VARCHAR(64) NOT NULL DEFAULT '',
  student_type VARCHAR(200) NOT NULL DEFAULT '',
  capacity     INTEGER NOT NULL,
  PRIMARY KEY (teacher_id, topic_id, student_type)
) {keyed table};

INSERT INTO first_capacity (teacher_id, capacity) SELECT id, capacity FROM teacher;

-- The type with which the student was added. The journal has every later one.
ALTER TABLE student ADD COLUMN first_type VARCHAR(200) NOT NULL DEFAULT '';
