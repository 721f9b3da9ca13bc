-- Every statement must survive a rerun: MySQL commits DDL by itself.

-- The capacity with which each teacher was added. The journal has every later one.
CREATE TABLE IF NOT EXISTS first_capacity (
  teacher_id VARCHAR(64) NOT NULL PRIMARY KEY,
  capacity   INTEGER NOT NULL
) {keyed table};

INSERT INTO first_capacity (teacher_id, capacity) SELECT id, capacity FROM teacher t
  WHERE NOT EXISTS (SELECT 1 FROM first_capacity f WHERE f.teacher_id = t.id);
