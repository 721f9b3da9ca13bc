-- Sessions that the campus's sign-on opened. As in account, a credential checks a secret and cannot make it.
-- seq is service.sign_ons as the row was written, and session_id is a hash of the ticket.
CREATE TABLE sign_on (
  seq        BIGINT NOT NULL PRIMARY KEY,
  session_id BIGINT NOT NULL,
  role       VARCHAR(16) NOT NULL,
  account_id VARCHAR(64) NOT NULL,
  credential {bytes} NOT NULL,
  expires    BIGINT NOT NULL
) {table};

CREATE UNIQUE INDEX sign_on_session ON sign_on (session_id);
CREATE INDEX sign_on_account ON sign_on (role, account_id);
CREATE INDEX sign_on_expires ON sign_on (expires);

ALTER TABLE service ADD COLUMN sign_ons BIGINT NOT NULL DEFAULT 0;
