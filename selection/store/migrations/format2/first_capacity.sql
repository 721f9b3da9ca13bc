-- The capacity with which each teacher was added. The journal has every later one.
CREATE TABLE first_capacity (
  teacher_id VARCHAR(64) NOT NULL PRIMARY KEY,
  capacity   INTEGER NOT NULL
) {keyed table};

INSERT INTO first_capacity (teacher_id, capacity) SELECT id, capacity FROM teacher;
