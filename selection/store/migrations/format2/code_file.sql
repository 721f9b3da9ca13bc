-- A file of access codes that was sent to a browser. Its codes count only once it has arrived.
CREATE TABLE code_file (
  id       VARCHAR(16) NOT NULL PRIMARY KEY,
  actor_id VARCHAR(64) NOT NULL,
  made     BIGINT NOT NULL,
  in_use   BOOLEAN NOT NULL DEFAULT FALSE
) {keyed table};

-- The hashes of a file that is not in use yet. replaces is the credential that
-- the person had when the file was made, or zeros.
CREATE TABLE pending_code (
  file_id    VARCHAR(16) NOT NULL,
  role       VARCHAR(16) NOT NULL,
  id         VARCHAR(64) NOT NULL,
  credential {bytes} NOT NULL,
  replaces   {bytes} NOT NULL,
  PRIMARY KEY (file_id, role, id)
) {keyed table};
