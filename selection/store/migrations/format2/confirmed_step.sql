-- What became of each step that the office confirmed on a page, for a page whose reply was lost.
CREATE TABLE confirmed_step (
  id   VARCHAR(64) NOT NULL PRIMARY KEY,
  made BOOLEAN NOT NULL
) {keyed table};
