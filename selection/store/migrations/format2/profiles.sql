-- What people write of themselves stands apart from the rosters, so that an edit locks no seat and reloads no account.
CREATE TABLE teacher_profile (
  teacher_id   VARCHAR(64) NOT NULL PRIMARY KEY,
  introduction TEXT NOT NULL,
  link         TEXT NOT NULL
) {keyed table};

CREATE TABLE student_statement (
  student_id VARCHAR(64) NOT NULL PRIMARY KEY,
  statement  TEXT NOT NULL
) {keyed table};
