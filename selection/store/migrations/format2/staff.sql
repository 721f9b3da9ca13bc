-- The office's named accounts. Their codes are in account, under the role office.
-- A removed member's row stays, so that the log has a name.
CREATE TABLE staff (
  id        VARCHAR(64) NOT NULL PRIMARY KEY,
  name      VARCHAR(200) NOT NULL,
  campus_id VARCHAR(64),
  removed   BOOLEAN NOT NULL DEFAULT FALSE
) {keyed table};

CREATE UNIQUE INDEX staff_campus_id ON staff (campus_id);
