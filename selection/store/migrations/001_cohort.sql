-- Times are microseconds since 1970, UTC. Lists are JSON arrays.
-- Every statement must survive a rerun: MySQL commits DDL by itself.

CREATE TABLE IF NOT EXISTS cohort (
  singleton      INTEGER NOT NULL PRIMARY KEY CHECK (singleton = 1),
  id             VARCHAR(32) NOT NULL,
  kind           VARCHAR(16) NOT NULL,
  signing_key    {bytes} NOT NULL,
  zone           VARCHAR(64) NOT NULL DEFAULT '',
  roster_version BIGINT NOT NULL DEFAULT 1,
  round_id       BIGINT NOT NULL DEFAULT 0
) {table};

-- Apart from cohort, which every decision locks.
CREATE TABLE IF NOT EXISTS service (
  singleton INTEGER NOT NULL PRIMARY KEY CHECK (singleton = 1),
  strategy  VARCHAR(16) NOT NULL,
  switches  BIGINT NOT NULL DEFAULT 0,
  sign_outs BIGINT NOT NULL DEFAULT 0
) {table};

CREATE TABLE IF NOT EXISTS server (
  id        VARCHAR(32) NOT NULL PRIMARY KEY,
  host      VARCHAR(255) NOT NULL,
  address   VARCHAR(255) NOT NULL,
  strategy  VARCHAR(16) NOT NULL,
  has_redis BOOLEAN NOT NULL,
  expires   BIGINT NOT NULL
) {table};

CREATE TABLE IF NOT EXISTS selection_round (
  id           BIGINT NOT NULL PRIMARY KEY,
  name         VARCHAR(200) NOT NULL UNIQUE,
  mode         VARCHAR(16) NOT NULL,
  opens        BIGINT NOT NULL,
  closes       BIGINT NOT NULL,
  max_choices  INTEGER NOT NULL,
  status       VARCHAR(16) NOT NULL,
  lottery_seed BIGINT NOT NULL
) {table};

-- remain is signed and unconstrained, so that an audit can see what went wrong.
CREATE TABLE IF NOT EXISTS teacher (
  id           VARCHAR(64) NOT NULL PRIMARY KEY,
  name         VARCHAR(200) NOT NULL DEFAULT '',
  capacity     INTEGER NOT NULL CHECK (capacity >= 0),
  remain       INTEGER NOT NULL,
  version      BIGINT NOT NULL DEFAULT 1,
  department   VARCHAR(200) NOT NULL DEFAULT '',
  areas        VARCHAR(2000) NOT NULL DEFAULT '',
  majors       TEXT,
  opening_held INTEGER NOT NULL DEFAULT 0,
  capacity_set BOOLEAN NOT NULL DEFAULT FALSE,
  removed      BOOLEAN NOT NULL DEFAULT FALSE
) {keyed table};

CREATE TABLE IF NOT EXISTS student (
  id      VARCHAR(64) NOT NULL PRIMARY KEY,
  name    VARCHAR(200) NOT NULL DEFAULT '',
  major   VARCHAR(200) NOT NULL DEFAULT '',
  grade   DOUBLE,
  removed BOOLEAN NOT NULL DEFAULT FALSE
) {keyed table};

-- Its unique key, on student_id, is in keys.go.
CREATE TABLE IF NOT EXISTS choose_record (
  student_id  VARCHAR(64) NOT NULL,
  teacher_id  VARCHAR(64),
  status      VARCHAR(16) NOT NULL DEFAULT 'INIT',
  version     BIGINT NOT NULL DEFAULT 1,
  source      VARCHAR(16) NOT NULL DEFAULT '',
  round_id    BIGINT NOT NULL DEFAULT 0,
  since       BIGINT NOT NULL DEFAULT 0,
  choices     TEXT,
  rejected_by TEXT
  {record key}
) {busy table};

CREATE INDEX {if new} choose_record_teacher ON choose_record (teacher_id, status, student_id);

-- Its unique key, on token, is in keys.go.
CREATE TABLE IF NOT EXISTS journal (
  id              {serial},
  at              BIGINT NOT NULL DEFAULT 0,
  round_id        BIGINT NOT NULL DEFAULT 0,
  request_id      VARCHAR(32) NOT NULL DEFAULT '',
  token           {bytes},
  fingerprint     BIGINT NOT NULL DEFAULT 0,
  actor           VARCHAR(16) NOT NULL DEFAULT '',
  action          VARCHAR(16) NOT NULL DEFAULT '',
  student_id      VARCHAR(64) NOT NULL DEFAULT '',
  teacher_id      VARCHAR(64) NOT NULL DEFAULT '',
  from_teacher_id VARCHAR(64) NOT NULL DEFAULT '',
  code            VARCHAR(20) NOT NULL DEFAULT '',
  after_status    VARCHAR(16) NOT NULL DEFAULT '',
  after_teacher   VARCHAR(64) NOT NULL DEFAULT '',
  after_version   BIGINT NOT NULL DEFAULT 0,
  choices         TEXT,
  detail          TEXT
) {busy table};

CREATE INDEX {if new} journal_student ON journal (student_id);

-- One message for each transaction that changed seats.
CREATE TABLE IF NOT EXISTS outbox (
  id          {serial},
  at          BIGINT NOT NULL,
  teacher_ids {long text} NOT NULL
) {table};

CREATE TABLE IF NOT EXISTS account (
  role       VARCHAR(16) NOT NULL,
  id         VARCHAR(64) NOT NULL,
  credential {bytes} NOT NULL,
  PRIMARY KEY (role, id)
) {keyed table};

CREATE TABLE IF NOT EXISTS sign_out (
  seq        BIGINT NOT NULL PRIMARY KEY,
  session_id BIGINT NOT NULL,
  expires    BIGINT NOT NULL
) {table};

CREATE TABLE IF NOT EXISTS ranking (
  round_id   BIGINT NOT NULL,
  teacher_id VARCHAR(64) NOT NULL,
  student_id VARCHAR(64) NOT NULL,
  position   INTEGER NOT NULL,
  PRIMARY KEY (round_id, teacher_id, student_id)
) {keyed table};

-- Work that only one process should do at a time.
CREATE TABLE IF NOT EXISTS lease (
  name    VARCHAR(32) NOT NULL PRIMARY KEY,
  holder  VARCHAR(64) NOT NULL,
  expires BIGINT NOT NULL
) {table};
