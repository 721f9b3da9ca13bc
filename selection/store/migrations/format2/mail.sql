-- The queue, and the record of what was sent. It holds no text, address or code.
CREATE TABLE mail (
  id        {serial},
  kind      VARCHAR(16) NOT NULL,
  role      VARCHAR(16) NOT NULL,
  person_id VARCHAR(64) NOT NULL,
  ref       BIGINT NOT NULL,
  asked_by  VARCHAR(64) NOT NULL,
  state     VARCHAR(16) NOT NULL,
  queued    BIGINT NOT NULL,
  due       BIGINT NOT NULL,
  refusals  INTEGER NOT NULL DEFAULT 0,
  cause     VARCHAR(16) NOT NULL DEFAULT '',
  reply     VARCHAR(400) NOT NULL DEFAULT ''
) {table};

CREATE INDEX mail_due ON mail (state, due);

CREATE INDEX mail_kind ON mail (kind, role, person_id);

-- How far the journal has been read for notices: selection.NoticeCursor, as JSON. It has no row until mail is turned on.
CREATE TABLE mail_cursor (
  singleton INTEGER NOT NULL PRIMARY KEY CHECK (singleton = 1),
  version   BIGINT NOT NULL,
  place     {long text} NOT NULL
) {table};

CREATE TABLE mail_delivery (
  singleton    INTEGER NOT NULL PRIMARY KEY CHECK (singleton = 1),
  last_attempt BIGINT NOT NULL,
  setbacks     INTEGER NOT NULL,
  cause        VARCHAR(16) NOT NULL,
  reply        VARCHAR(400) NOT NULL,
  paused_until BIGINT NOT NULL
) {table};

-- Counts the office's requests for mail. Its row lock puts them in order.
ALTER TABLE service ADD COLUMN mail_requests BIGINT NOT NULL DEFAULT 0;

-- The language in which each person last read the pages.
CREATE TABLE reader_language (
  role VARCHAR(16) NOT NULL,
  id   VARCHAR(64) NOT NULL,
  lang VARCHAR(16) NOT NULL,
  PRIMARY KEY (role, id)
) {keyed table};
